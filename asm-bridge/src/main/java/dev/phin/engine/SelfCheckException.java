package dev.phin.engine;

import org.jspecify.annotations.Nullable;

/** Under self-check, or with a pass that must be applied everywhere: what would otherwise only keep a method as it was. */
public final class SelfCheckException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SelfCheckException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
