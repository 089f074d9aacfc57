package dev.phin.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Anything that {@code ldc} or a bootstrap method can be given, and null. */
public sealed interface Constant extends Payload {
    Type type();

    /** Does loading it resolve a class or run code? If not, it can be a {@link Literal}. */
    default boolean needsResolution() {
        return true;
    }

    /** An int, long, float or double by its raw bits, so that NaNs and the two zeros stay apart. Ints extend their sign. */
    record Numeric(Type type, long bits) implements Constant {
        public static Numeric of(int value) {
            return new Numeric(Type.INT, value);
        }

        public static Numeric of(long value) {
            return new Numeric(Type.LONG, value);
        }

        public static Numeric of(float value) {
            return new Numeric(Type.FLOAT, Float.floatToRawIntBits(value));
        }

        public static Numeric of(double value) {
            return new Numeric(Type.DOUBLE, Double.doubleToRawLongBits(value));
        }

        public int asInt() {
            return (int) bits;
        }

        public float asFloat() {
            return Float.intBitsToFloat((int) bits);
        }

        public double asDouble() {
            return Double.longBitsToDouble(bits);
        }

        @Override
        public boolean needsResolution() {
            return false;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Numeric number && bits == number.bits && type.equals(number.type);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(bits);
        }
    }

    record Text(String value) implements Constant {
        @Override
        public Type type() {
            return Type.STRING;
        }

        @Override
        public boolean needsResolution() {
            return false;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Text text && value.equals(text.value);
        }

        @Override
        public int hashCode() {
            return value.hashCode();
        }
    }

    enum Null implements Constant {
        NULL;

        @Override
        public Type type() {
            return Type.NULL;
        }

        @Override
        public boolean needsResolution() {
            return false;
        }
    }

    /** A class by internal name or array descriptor. Also the payload of allocations, casts and type tests. */
    record ClassName(String name) implements Constant {
        @Override
        public Type type() {
            return Type.reference("java/lang/Class");
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ClassName that && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    record MethodType(String descriptor) implements Constant {
        @Override
        public Type type() {
            return Type.reference("java/lang/invoke/MethodType");
        }
    }

    /** A method handle. The kind is the JVM's reference kind, 1 to 9. */
    record Handle(int kind, Member member) implements Constant {
        @Override
        public Type type() {
            return Type.reference("java/lang/invoke/MethodHandle");
        }
    }

    /** A constant that a bootstrap method computes at its first use. */
    record Dynamic(String name, String descriptor, Handle bootstrap, List<Constant> arguments) implements Constant {
        @Override
        public Type type() {
            return Type.of(descriptor);
        }
    }
}
