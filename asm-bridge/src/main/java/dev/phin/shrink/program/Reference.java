package dev.phin.shrink.program;

/** One thing that code uses. What a kind has no need of is empty. */
public record Reference(Kind kind, String owner, String name, String descriptor) {
    public enum Kind {
        /** The class has to be there. */
        TYPE,
        /** Its {@code Class} object may get anywhere. */
        LITERAL,
        NEW,
        /** A lambda implements the interface. */
        LAMBDA,
        /** The text is the name. */
        STRING,
        /** A string that is only compared with another, or is a message. It loads nothing, but may pick out a member. */
        WORDS,
        READ,
        WRITE,
        /** A static method, a constructor, a private method or a call through {@code super}. */
        DIRECT_CALL,
        VIRTUAL_CALL,
        /** Comes after the use that a method handle stands for, whose callers nobody can see. */
        HANDLE
    }

    public String key() {
        return ProgramMember.key(name, descriptor);
    }
}
