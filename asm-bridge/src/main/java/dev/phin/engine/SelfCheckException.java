package dev.phin.engine;

/** Under self-check, an error that would otherwise only keep a method as it was. */
public final class SelfCheckException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SelfCheckException(String message, Throwable cause) {
        super(message, cause);
    }
}
