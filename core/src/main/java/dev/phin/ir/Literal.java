package dev.phin.ir;

/**
 * A number, a string or null. It belongs to no block or function and is pushed anew wherever it is used.
 *
 * <p>Edges that pass the very same object may share one store, as they did in the input, so pass a literal on rather
 * than making an equal one.
 */
public final class Literal extends Value {
    private final Constant constant;

    public Literal(Constant constant) {
        super(constant.type());
        if (constant.needsResolution()) {
            throw new IllegalArgumentException("only ldc can load " + constant);
        }
        this.constant = constant;
    }

    public static Literal of(int value) {
        return new Literal(Constant.Numeric.of(value));
    }

    public static Literal of(long value) {
        return new Literal(Constant.Numeric.of(value));
    }

    /** An int or a long; an int keeps the low half of the bits. */
    public static Literal of(Type type, long bits) {
        return type.equals(Type.INT) ? of((int) bits) : of(bits);
    }

    public static Literal ofNull() {
        return new Literal(Constant.Null.NULL);
    }

    /** Zero or null, whichever fits the type. */
    public static Literal zero(Type type) {
        return type.isPrimitive() ? new Literal(new Constant.Numeric(type, 0)) : ofNull();
    }

    public Constant constant() {
        return constant;
    }

    public boolean isInt() {
        return type().kind() == Type.Kind.INT;
    }

    public int asInt() {
        return ((Constant.Numeric) constant).asInt();
    }

    /** The raw bits of a number. An int extends its sign. */
    public long bits() {
        return ((Constant.Numeric) constant).bits();
    }

    /** True for null and for numbers with no bit set. */
    public boolean isZero() {
        return constant instanceof Constant.Numeric number ? number.bits() == 0 : constant == Constant.Null.NULL;
    }

    @Override
    public Block block() {
        throw new IllegalStateException("a literal has no block");
    }

    @Override
    public String toString() {
        return constant.toString();
    }
}
