package dev.phin.bytecode;

/** A rewritten method cannot be used, through no fault of Phin's: the input relies on something that cannot be kept. */
public final class UnsupportedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnsupportedException(String message) {
        super(message);
    }
}
