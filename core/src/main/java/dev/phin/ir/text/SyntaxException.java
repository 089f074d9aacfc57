package dev.phin.ir.text;

/** Text that is not IR. The message starts with the line and the column, which count from 1. */
public final class SyntaxException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    SyntaxException(int line, int column, String problem) {
        super(line + ":" + column + ": " + problem);
    }
}
