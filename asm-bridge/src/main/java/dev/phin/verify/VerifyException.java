package dev.phin.verify;

/** The JVM would reject a method. The message names the method, the instruction and the cause. */
public final class VerifyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    VerifyException(String message) {
        super(message);
    }
}
