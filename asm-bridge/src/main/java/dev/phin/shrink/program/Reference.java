package dev.phin.shrink.program;

import java.util.Set;

/** One thing that code uses. What a kind has no need of is empty. */
public record Reference(Kind kind, String owner, String name, String descriptor) {
    private static final Set<String> STACK_READERS =
            Set.of("getStackTrace", "getCallerClass", "getClassContext", "dumpStack");

    public enum Kind {
        /** The class has to be there. */
        TYPE,
        /** Its {@code Class} object may get anywhere. */
        LITERAL,
        /** Its {@code Class} object is only asked for its name or its place. */
        NAME,
        /** Code may tell the owner from its siblings, as a cast does. */
        TYPE_TEST,
        /** An object of the owner's type is asked for its class. */
        CLASS_TEST,
        /** An object of the owner's type is passed as the named type. */
        ESCAPE,
        /** The same, if the owner is a subtype of that. */
        MERGE,
        /** An object of the owner's type is turned into text. */
        PRINT,
        /** The name is one by which a bootstrap method finds members. */
        MEMBER_NAME,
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
        HANDLE;

        /** Does the JVM resolve the owner, and check that the code may use it? */
        public boolean isUse() {
            return switch (this) {
                case TYPE, LITERAL, NEW, LAMBDA, READ, WRITE, DIRECT_CALL, VIRTUAL_CALL, HANDLE -> true;
                case TYPE_TEST, CLASS_TEST, NAME, ESCAPE, MERGE, PRINT, MEMBER_NAME, STRING, WORDS -> false;
            };
        }
    }

    // A record's own are slow until the optimizing compiler has seen them, and these run for every instruction.
    @Override
    public boolean equals(Object other) {
        return other instanceof Reference it
                && kind == it.kind
                && owner.equals(it.owner)
                && name.equals(it.name)
                && descriptor.equals(it.descriptor);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * (31 * owner.hashCode() + name.hashCode()) + descriptor.length()) + kind.ordinal();
    }

    /** Is it a call that may look at the frames of the stack? */
    public boolean readsStack() {
        return !descriptor.isEmpty() && (STACK_READERS.contains(name) || owner.equals("java/lang/StackWalker"));
    }

    public String key() {
        return ProgramMember.key(name, descriptor);
    }
}
