package dev.phin.ir;

import org.jspecify.annotations.Nullable;

/**
 * A value's type as the JVM's verifier sees it: booleans, bytes, chars and shorts are all {@link #INT}.
 *
 * @param name for a reference or an uninitialized object, an internal name or an array descriptor
 */
public record Type(Kind kind, String name) {
    public enum Kind {
        VOID,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        NULL,
        REFERENCE,
        /** The result of a {@code new}. Two such values never have the same type in the JVM's eyes. */
        UNINITIALIZED,
        /** The receiver of a constructor before it calls another. */
        UNINITIALIZED_THIS
    }

    public static final Type VOID = new Type(Kind.VOID, "void");
    public static final Type INT = new Type(Kind.INT, "int");
    public static final Type LONG = new Type(Kind.LONG, "long");
    public static final Type FLOAT = new Type(Kind.FLOAT, "float");
    public static final Type DOUBLE = new Type(Kind.DOUBLE, "double");
    public static final Type NULL = new Type(Kind.NULL, "null");
    public static final Type OBJECT = reference("java/lang/Object");
    public static final Type STRING = reference("java/lang/String");
    public static final Type THROWABLE = reference("java/lang/Throwable");

    public static Type reference(String name) {
        return new Type(Kind.REFERENCE, name);
    }

    public static Type uninitialized(String name) {
        return new Type(Kind.UNINITIALIZED, name);
    }

    public static Type uninitializedThis(String name) {
        return new Type(Kind.UNINITIALIZED_THIS, name);
    }

    /** The type of a field descriptor, or of {@code V}. */
    public static Type of(String descriptor) {
        return of(descriptor, 0, descriptor.length());
    }

    static Type of(String text, int start, int end) {
        return switch (text.charAt(start)) {
            case 'V' -> VOID;
            case 'Z', 'B', 'C', 'S', 'I' -> INT;
            case 'J' -> LONG;
            case 'F' -> FLOAT;
            case 'D' -> DOUBLE;
            case 'L' -> reference(text.substring(start + 1, end - 1));
            case '[' -> reference(text.substring(start, end));
            default -> throw new IllegalArgumentException("not a descriptor: " + text);
        };
    }

    /** The slots that it takes, in the locals or on the stack. */
    public int size() {
        return kind == Kind.LONG || kind == Kind.DOUBLE ? 2 : kind == Kind.VOID ? 0 : 1;
    }

    public boolean isVoid() {
        return kind == Kind.VOID;
    }

    /** True for null and for initialized objects. */
    public boolean isReference() {
        return kind == Kind.REFERENCE || kind == Kind.NULL;
    }

    public boolean isUninitialized() {
        return kind == Kind.UNINITIALIZED || kind == Kind.UNINITIALIZED_THIS;
    }

    public boolean isPrimitive() {
        return kind == Kind.INT || kind == Kind.LONG || kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    public boolean isArray() {
        return kind == Kind.REFERENCE && name.charAt(0) == '[';
    }

    /** What a load from this array gives. For the verifier, a load from null gives null. */
    public Type element() {
        return kind == Kind.NULL ? NULL : of(name, 1, name.length());
    }

    /** What is left of an array type without any of its dimensions. Any other type is its own. */
    public Type innermost() {
        Type type = this;
        while (type.isArray()) {
            type = type.element();
        }
        return type;
    }

    public String descriptor() {
        return switch (kind) {
            case VOID -> "V";
            case INT -> "I";
            case LONG -> "J";
            case FLOAT -> "F";
            case DOUBLE -> "D";
            case NULL -> "Ljava/lang/Object;";
            case REFERENCE -> isArray() ? name : "L" + name + ";";
            case UNINITIALIZED, UNINITIALIZED_THIS -> throw new IllegalStateException(this + " has no descriptor");
        };
    }

    /** Will the verifier take this type where it wants {@code target}, with no new class to load? */
    public boolean verifiesAs(Type target, Hierarchy hierarchy) {
        if (equals(target)) {
            return true;
        }
        return target.kind == Kind.REFERENCE
                && (kind == Kind.NULL || (kind == Kind.REFERENCE && hierarchy.verifiesAs(name, target.name)));
    }

    // Written out here and in the payloads: a record's own versions are slow to link in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Type type && kind == type.kind && name.equals(type.name));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return isUninitialized() ? "uninitialized " + name : name;
    }
}
