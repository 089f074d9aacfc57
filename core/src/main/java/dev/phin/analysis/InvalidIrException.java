package dev.phin.analysis;

/** A function breaks a rule of the IR. The message names the function, the block and the instruction. */
public final class InvalidIrException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    InvalidIrException(String message) {
        super(message);
    }
}
