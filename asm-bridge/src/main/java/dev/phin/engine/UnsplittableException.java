package dev.phin.engine;

import org.jspecify.annotations.Nullable;

/** A generated method is too large for a class file, and splitting could not change that. The message says why. */
public final class UnsplittableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnsplittableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
