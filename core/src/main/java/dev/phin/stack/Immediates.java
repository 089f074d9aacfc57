package dev.phin.stack;

import dev.phin.ir.Constant;
import dev.phin.ir.Type;

/** Numbers that can be pushed without the constant pool, at no more bytes of code than through it. */
public final class Immediates {
    private Immediates() {}

    /** The bytes that it takes, or 0 if the number needs the pool. */
    public static int size(Constant.Numeric number) {
        if (!isWhole(number)) {
            return 0;
        }
        int value = whole(number);
        if (hasOwnOpcode(number)) {
            return 1;
        }
        int push = value >= -1 && value <= 5 ? 1 : value == (byte) value ? 2 : 3;
        Type.Kind kind = number.type().kind();
        if (kind == Type.Kind.INT) {
            return push;
        }
        return push + 1 <= (kind == Type.Kind.FLOAT ? 2 : 3) ? push + 1 : 0;
    }

    public static boolean needsPool(Constant constant) {
        return constant instanceof Constant.Numeric number ? size(number) == 0 : constant != Constant.Null.NULL;
    }

    /** Is it a long, float or double that one opcode pushes? The others are pushed as ints and converted. */
    public static boolean hasOwnOpcode(Constant.Numeric number) {
        Type.Kind kind = number.type().kind();
        int value = whole(number);
        return kind != Type.Kind.INT && isWhole(number) && value >= 0 && value <= (kind == Type.Kind.FLOAT ? 2 : 1);
    }

    /** The int that converts to the number, if it is an immediate. */
    public static int whole(Constant.Numeric number) {
        Type.Kind kind = number.type().kind();
        return kind == Type.Kind.FLOAT
                ? (int) number.asFloat()
                : kind == Type.Kind.DOUBLE ? (int) number.asDouble() : number.asInt();
    }

    private static boolean isWhole(Constant.Numeric number) {
        short value = (short) whole(number);
        Type.Kind kind = number.type().kind();
        long bits = kind == Type.Kind.FLOAT
                ? Float.floatToRawIntBits(value)
                : kind == Type.Kind.DOUBLE ? Double.doubleToRawLongBits(value) : value;
        return bits == number.bits();
    }
}
