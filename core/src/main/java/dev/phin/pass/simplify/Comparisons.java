package dev.phin.pass.simplify;

import dev.phin.analysis.Range;
import dev.phin.ir.Block;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.stack.Costs;
import dev.phin.transform.Edits;
import org.jspecify.annotations.Nullable;

/** Shorter forms of an {@code if} on ints. Each rule returns the bytes that it saved, or 0 if it did not apply. */
final class Comparisons {
    private Comparisons() {}

    static int simplify(Inst branch) {
        boolean mirrored = branch.operand(0) instanceof Literal;
        Value x = branch.operand(mirrored ? 1 : 0);
        if (!(branch.operand(mirrored ? 0 : 1) instanceof Literal literal) || x instanceof Literal) {
            return 0;
        }
        Condition condition = mirrored ? branch.condition().mirror() : branch.condition();
        if (!literal.isInt()) {
            if (!literal.isZero()) {
                return 0;
            }
            return mirrored ? set(branch, condition, x, literal, 1) : skipNullTest(branch, x);
        }
        int c = literal.asInt();
        int saved = byRange(branch, condition, x, c);
        if (saved == 0 && x instanceof Inst inst && Costs.isStacked(inst)) {
            saved = c == 0 ? unwrap(branch, condition, inst) : singleBit(branch, condition, inst, c);
        }
        if (saved == 0) {
            saved = cheaperBound(branch, condition, x, c);
        }
        if (saved == 0) {
            return mirrored && c == 0 ? set(branch, condition, x, literal, 1) : 0;
        }
        Edits.removeIfDead(x);
        return saved + simplify(branch);
    }

    /** In {@code x != null && x instanceof T} the second test does for both. */
    private static int skipNullTest(Inst branch, Value x) {
        boolean nullFirst = branch.condition() == Condition.EQ;
        Edge ifNull = branch.block().edge(nullFirst ? 0 : 1);
        Block next = branch.block().edge(nullFirst ? 1 : 0).target();
        Inst test = next.terminator();
        boolean isImplied = test.op() == Op.IF
                && isEquality(test.condition())
                && next.params().isEmpty()
                && next.predecessors().size() == 1
                && test.operand(0) instanceof Inst check
                && check.op() == Op.INSTANCE_OF
                && check.operand(0) == x
                && check == next.first()
                && check.next() == test
                && test.operand(1) instanceof Literal zero
                && zero.isZero()
                && next.edge(test.condition() == Condition.EQ ? 0 : 1).sameAs(ifNull);
        return isImplied ? decide(branch, !nullFirst) : 0;
    }

    /** Leaves a test of constants, which cleaning up then removes. */
    private static int decide(Inst branch, boolean holds) {
        Literal zero = Literal.of(0);
        return set(branch, holds ? Condition.EQ : Condition.NE, zero, zero, 1);
    }

    private static int byRange(Inst branch, Condition condition, Value x, int c) {
        Range range = Range.of(x);
        boolean atMin = condition.test(range.min(), c);
        boolean atMax = condition.test(range.max(), c);
        boolean within = c >= range.min() && c <= range.max();
        if (atMin == atMax && (!within || atMin == condition.test(c, c))) {
            return decide(branch, atMin);
        }
        if (c != 0 && range.isWithin(Range.BOOLEAN)) {
            return set(branch, atMin ? Condition.EQ : Condition.NE, x, Literal.of(0), price(c));
        }
        return 0;
    }

    /** Tests the operands of what is compared with zero. Not {@code a - b < 0}, which can overflow. */
    private static int unwrap(Inst branch, Condition condition, Inst inst) {
        if (inst.op() == Op.CMP) {
            Value a = asInt(inst.operand(0));
            Value b = asInt(inst.operand(1));
            return a == null || b == null ? 0 : set(branch, condition, a, b, 2);
        }
        if (!isEquality(condition) || (inst.op() != Op.SUB && inst.op() != Op.XOR)) {
            return 0;
        }
        return set(branch, condition, inst.operand(0), inst.operand(1), 1);
    }

    private static @Nullable Value asInt(Value value) {
        if (value instanceof Literal literal) {
            long bits = literal.bits();
            return bits == (int) bits ? Literal.of((int) bits) : null;
        }
        return Algebra.widened(value) instanceof Inst widening && Costs.isStacked(widening)
                ? widening.operand(0)
                : null;
    }

    /** {@code (x & 8) == 8} is {@code (x & 8) != 0}. */
    private static int singleBit(Inst branch, Condition condition, Inst inst, int c) {
        boolean applies = isEquality(condition)
                && inst.op() == Op.AND
                && Integer.bitCount(c) == 1
                && inst.operand(1) instanceof Literal mask
                && mask.asInt() == c;
        return applies ? set(branch, condition.negate(), inst, Literal.of(0), price(c)) : 0;
    }

    /** {@code x < 1} is {@code x <= 0}, and {@code x >= 128} is {@code x > 127}. */
    private static int cheaperBound(Inst branch, Condition condition, Value x, int c) {
        if (isEquality(condition)) {
            return 0;
        }
        boolean down = condition == Condition.LT || condition == Condition.GE;
        long bound = down ? c - 1L : c + 1L;
        if (bound != (int) bound || price((int) bound) >= price(c)) {
            return 0;
        }
        return set(branch, condition.mirror().negate(), x, Literal.of((int) bound), price(c) - price((int) bound));
    }

    private static boolean isEquality(Condition condition) {
        return condition == Condition.EQ || condition == Condition.NE;
    }

    private static int price(int c) {
        return c == 0 ? 0 : Costs.literal(Literal.of(c));
    }

    private static int set(Inst branch, Condition condition, Value left, Value right, int saved) {
        branch.setPayload(condition);
        branch.setOperand(0, left);
        branch.setOperand(1, right);
        return saved;
    }
}
