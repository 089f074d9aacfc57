package dev.phin.engine;

import org.jspecify.annotations.Nullable;

/** A generated method could not be split, and is too large for a class file or lacks frames. The message says why. */
public final class UnsplittableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnsplittableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
