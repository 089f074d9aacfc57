package dev.phin.classfile;

/** The bytes are not a class file that Phin can read: they are damaged, or too new. The message gives the cause. */
public final class ClassFormatException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ClassFormatException(String cause) {
        super(cause);
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ClassFormatException(otherwise);
        }
    }
}
