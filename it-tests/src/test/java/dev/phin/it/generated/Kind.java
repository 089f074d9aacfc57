package dev.phin.it.generated;

import java.util.List;
import org.objectweb.asm.Type;

/** The types that generated code computes with. */
enum Kind {
    INT("I"),
    LONG("J"),
    FLOAT("F"),
    DOUBLE("D"),
    OBJECT("Ljava/lang/Object;"),
    STRING("Ljava/lang/String;"),
    CELL("L" + Names.CELL + ";"),
    SELF("L" + Names.SAMPLE + ";"),
    INTS("[I"),
    BYTES("[B"),
    CHARS("[C"),
    SHORTS("[S"),
    BOOLEANS("[Z"),
    LONGS("[J"),
    FLOATS("[F"),
    DOUBLES("[D"),
    OBJECTS("[Ljava/lang/Object;"),
    /** An object before its constructor has run. No expression has this kind. */
    RAW("Ljava/lang/Void;");

    static final List<Kind> VALUES = List.of(values()).subList(0, RAW.ordinal());
    static final List<Kind> NUMBERS = VALUES.subList(0, OBJECT.ordinal());
    static final List<Kind> ARRAYS = VALUES.subList(INTS.ordinal(), RAW.ordinal());

    @SuppressWarnings("ImmutableEnumChecker")
    final Type type;

    Kind(String descriptor) {
        type = Type.getType(descriptor);
    }

    static Kind of(Type type) {
        for (Kind kind : VALUES) {
            if (kind.type.equals(type)) {
                return kind;
            }
        }
        return INT;
    }

    int size() {
        return type.getSize();
    }

    int opcode(int forInt) {
        return type.getOpcode(forInt);
    }

    boolean isNumber() {
        return compareTo(OBJECT) < 0;
    }

    boolean isArray() {
        return type.getSort() == Type.ARRAY;
    }

    /** The descriptor under which the probe takes it. */
    String erased() {
        return (isNumber() ? this : OBJECT).type.getDescriptor();
    }
}
