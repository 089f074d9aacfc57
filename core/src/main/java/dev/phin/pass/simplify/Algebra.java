package dev.phin.pass.simplify;

import dev.phin.analysis.Range;
import dev.phin.ir.Element;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Edits;
import org.jspecify.annotations.Nullable;

/**
 * Identities of int and long arithmetic, exact under wrapping. Floats have almost none, so they are left alone. Each
 * rule returns the bytes that it saved, or 0 if it did not apply.
 */
final class Algebra {
    private Algebra() {}

    static int simplify(Inst inst) {
        Op op = inst.op();
        if (op == Op.ARRAY_STORE) {
            Element element = inst.element();
            int bits = element == Element.BYTE ? 8 : element == Element.CHAR || element == Element.SHORT ? 16 : 0;
            return bits == 0 ? 0 : dropHighBits(inst, 2, bits);
        }
        if (!op.isArithmetic()
                || !isInteger(inst)
                || !isInteger(inst.operand(0))
                || inst.block().thrower() == inst) {
            return 0;
        }
        return switch (op) {
            case TO_BYTE -> narrowing(inst, Range.BYTE, 8);
            case TO_CHAR -> narrowing(inst, Range.CHAR, 16);
            case TO_SHORT -> narrowing(inst, Range.SHORT, 16);
            case CONVERT -> conversion(inst);
            case NEG ->
                inst.operand(0) instanceof Inst inner && inner.op() == Op.NEG ? become(inst, inner.operand(0)) : 0;
            case CMP -> 0;
            default -> binary(inst);
        };
    }

    private static int binary(Inst inst) {
        Value left = inst.operand(0);
        Value right = inst.operand(1);
        Op op = inst.op();
        int saved = op == Op.SHL || op == Op.SHR || op == Op.USHR ? shiftCount(inst) : 0;
        if (right instanceof Literal constant && !(left instanceof Literal)) {
            return withConstant(inst, left, constant.bits());
        }
        if (left instanceof Literal constant && !(right instanceof Literal)) {
            if (inst.isCommutative()) {
                return withConstant(inst, right, constant.bits());
            }
            return op == Op.SUB && constant.isZero() ? rewrite(inst, Op.NEG, right) : saved;
        }
        if ((op == Op.ADD || op == Op.SUB) && right instanceof Inst negation && isOnly(negation, Op.NEG)) {
            return rewrite(inst, op == Op.ADD ? Op.SUB : Op.ADD, left, negation.operand(0));
        }
        return saved;
    }

    private static int withConstant(Inst inst, Value x, long c) {
        Type type = inst.type();
        return switch (inst.op()) {
            case ADD -> sum(inst, x, c);
            case SUB -> sum(inst, x, -c);
            case MUL -> product(inst, x, c);
            case DIV -> c == 1 ? become(inst, x) : c == -1 ? rewrite(inst, Op.NEG, x) : 0;
            case OR, XOR -> c == 0 ? become(inst, x) : 0;
            case AND -> mask(inst, x, c);
            case SHR, USHR -> (c & (width(type) - 1)) == 0 ? become(inst, x) : 0;
            case SHL -> {
                int count = (int) c & (width(type) - 1);
                yield count == 0 ? become(inst, x) : dropHighBits(inst, 0, width(type) - count);
            }
            default -> 0;
        };
    }

    private static int sum(Inst inst, Value x, long c) {
        Value base = x;
        long total = c;
        if (x instanceof Inst inner
                && (isOnly(inner, Op.ADD) || isOnly(inner, Op.SUB))
                && inner.operand(1) instanceof Literal first) {
            base = inner.operand(0);
            total += inner.op() == Op.ADD ? first.bits() : -first.bits();
        }
        Literal plus = Literal.of(inst.type(), total);
        Literal minus = Literal.of(inst.type(), -total);
        if (plus.isZero()) {
            return become(inst, base);
        }
        boolean subtract = Costs.literal(minus) < Costs.literal(plus);
        return rewrite(inst, subtract ? Op.SUB : Op.ADD, base, subtract ? minus : plus);
    }

    private static int product(Inst inst, Value x, long c) {
        if (c == 0 || c == 1) {
            return become(inst, c == 0 ? Literal.zero(inst.type()) : x);
        }
        if (c == -1) {
            return rewrite(inst, Op.NEG, x);
        }
        return c > 0 && Long.bitCount(c) == 1 ? rewrite(inst, Op.SHL, x, Literal.of(Long.numberOfTrailingZeros(c))) : 0;
    }

    private static int mask(Inst inst, Value x, long c) {
        if ((possibleBits(x) & ~c) == 0) {
            return become(inst, x);
        }
        int width = width(inst.type());
        int kept = Long.SIZE - Long.numberOfLeadingZeros(c);
        boolean isLowMask = c > 0 && (c & (c + 1)) == 0;
        if (isLowMask
                && x instanceof Inst shift
                && isOnly(shift, Op.SHR)
                && shift.operand(1) instanceof Literal count
                && count.asInt() == width - kept) {
            return rewrite(inst, Op.USHR, shift.operand(0), count);
        }
        if (c == Character.MAX_VALUE && width == Integer.SIZE) {
            return rewrite(inst, Op.TO_CHAR, x);
        }
        return kept < width ? dropHighBits(inst, inst.operand(0) == x ? 0 : 1, kept) : 0;
    }

    /** The JVM masks shift counts itself. */
    private static int shiftCount(Inst inst) {
        return dropHighBits(inst, 1, width(inst.type()) == Integer.SIZE ? 5 : 6);
    }

    private static int narrowing(Inst inst, Range range, int bits) {
        return Range.of(inst.operand(0)).isWithin(range) ? become(inst, inst.operand(0)) : dropHighBits(inst, 0, bits);
    }

    private static int conversion(Inst inst) {
        if (!inst.type().equals(Type.INT)) {
            return 0;
        }
        return widened(inst.operand(0)) instanceof Inst widening
                ? become(inst, widening.operand(0))
                : dropHighBits(inst, 0, Integer.SIZE);
    }

    /** The value itself if it converts an int to a long, else null. */
    static @Nullable Value widened(Value value) {
        boolean widens = value instanceof Inst inst
                && inst.op() == Op.CONVERT
                && inst.type().equals(Type.LONG)
                && inst.operand(0).type().equals(Type.INT);
        return widens ? value : null;
    }

    /** Where only the low bits of an operand count, skips the masks and narrowings that leave those alone. */
    private static int dropHighBits(Inst user, int index, int bits) {
        int saved = 0;
        while (user.operand(index) instanceof Inst inner && inner.onlyUse() != null && keepsLowBits(inner, bits)) {
            int source = inner.operand(0) instanceof Literal ? inner.operandCount() - 1 : 0;
            saved += ownPrice(inner);
            user.setOperand(index, inner.operand(source));
            inner.remove();
        }
        return saved;
    }

    private static boolean keepsLowBits(Inst inst, int bits) {
        long low = (1L << bits) - 1;
        return switch (inst.op()) {
            case TO_BYTE -> bits <= 8;
            case TO_CHAR, TO_SHORT -> bits <= 16;
            case AND -> {
                Value mask = inst.operand(inst.operand(0) instanceof Literal ? 0 : 1);
                yield mask instanceof Literal literal && (literal.bits() & low) == low;
            }
            default -> false;
        };
    }

    private static long possibleBits(Value value) {
        if (value.type().equals(Type.INT)) {
            return Range.of(value).bits();
        }
        if (widened(value) instanceof Inst widening) {
            return Range.of(widening.operand(0)).bits();
        }
        return value instanceof Inst shift && shift.op() == Op.USHR && shift.operand(1) instanceof Literal count
                ? -1L >>> count.asInt()
                : -1L;
    }

    private static int become(Inst inst, Value value) {
        int saved = ownPrice(inst);
        Value[] operands = inst.operands();
        inst.replaceWith(value);
        for (Value operand : operands) {
            Edits.removeIfDead(operand);
        }
        return saved;
    }

    /** Replaces the instruction if that is shorter, counting the operand that it would leave unused. */
    private static int rewrite(Inst inst, Op op, Value... operands) {
        int saved = ownPrice(inst) - 1;
        for (Value operand : operands) {
            saved -= operand instanceof Literal literal ? Costs.literal(literal) : 0;
        }
        Value[] old = inst.operands();
        for (Value operand : old) {
            boolean dropped = operand != operands[0] && operand != operands[operands.length - 1];
            saved += dropped && operand instanceof Inst inner ? ownPrice(inner) : 0;
        }
        if (saved <= 0) {
            return 0;
        }
        Inst replacement = Edits.insert(inst, op, inst.type(), operands);
        replacement.nameLike(inst);
        become(inst, replacement);
        return saved;
    }

    /** An instruction with its literals. */
    private static int ownPrice(Inst inst) {
        int price = Prices.of(inst);
        for (int i = 0; i < inst.operandCount(); i++) {
            price += inst.operand(i) instanceof Literal literal ? Costs.literal(literal) : 0;
        }
        return price;
    }

    /** Is it this op, computed just for its one user? */
    static boolean isOnly(Inst inst, Op op) {
        return inst.op() == op && Costs.isStacked(inst);
    }

    private static int width(Type type) {
        return type.size() * Integer.SIZE;
    }

    private static boolean isInteger(Value value) {
        return value.type().kind() == Type.Kind.INT || value.type().kind() == Type.Kind.LONG;
    }
}
