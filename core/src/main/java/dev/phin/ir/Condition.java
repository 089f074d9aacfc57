package dev.phin.ir;

/** The test of an {@link Op#IF}. References take only EQ and NE. */
public enum Condition implements Payload {
    EQ,
    NE,
    LT,
    GE,
    GT,
    LE;

    public Condition negate() {
        return switch (this) {
            case EQ -> NE;
            case NE -> EQ;
            case LT -> GE;
            case GE -> LT;
            case GT -> LE;
            case LE -> GT;
        };
    }

    /** The same test with its operands exchanged. */
    public Condition mirror() {
        return switch (this) {
            case EQ, NE -> this;
            case LT -> GT;
            case GE -> LE;
            case GT -> LT;
            case LE -> GE;
        };
    }

    public boolean test(int left, int right) {
        return switch (this) {
            case EQ -> left == right;
            case NE -> left != right;
            case LT -> left < right;
            case GE -> left >= right;
            case GT -> left > right;
            case LE -> left <= right;
        };
    }
}
