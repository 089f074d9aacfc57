package dev.phin.pass.outline;

import dev.phin.ir.Access;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.stack.Prices;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of instructions, and how its operands are wired: to each other, to inputs and to literals. */
final class Shape {
    static final int SELF = -1;
    static final int LITERAL = -2;
    private static final int FIRST_INPUT = -3;

    final @Nullable Value self;
    final List<Inst> insts = new ArrayList<>();
    final List<Value> inputs = new ArrayList<>();
    final List<Literal> literals = new ArrayList<>();

    /** For each operand in order: the index of its instruction, {@link #SELF}, {@link #LITERAL}, or an input. */
    final List<Integer> wiring = new ArrayList<>();

    int bytes;

    /** By instruction: its uses that lie outside the run. */
    private int[] usesLeft = new int[8];

    private int results;
    private boolean takesUninitialized;

    Shape(@Nullable Value self) {
        this.self = self;
    }

    static int inputOf(int wire) {
        return FIRST_INPUT - wire;
    }

    void add(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            wiring.add(wire(inst.operand(i)));
        }
        if (insts.size() == usesLeft.length) {
            usesLeft = Arrays.copyOf(usesLeft, 2 * usesLeft.length);
        }
        // A release counts: it cannot follow its value into the helper.
        usesLeft[insts.size()] = inst.useCount();
        results += inst.useCount() > 0 ? 1 : 0;
        insts.add(inst);
        bytes += Prices.withOperands(inst);
    }

    private int wire(Value operand) {
        if (operand instanceof Literal literal) {
            literals.add(literal);
            return LITERAL;
        }
        int index = insts.lastIndexOf(operand);
        if (index >= 0) {
            results -= --usesLeft[index] == 0 ? 1 : 0;
            return index;
        }
        if (operand == self) {
            return SELF;
        }
        if (!inputs.contains(operand)) {
            inputs.add(operand);
            takesUninitialized |= operand.type().isUninitialized();
        }
        return FIRST_INPUT - inputs.indexOf(operand);
    }

    /** Could it be a method: has it at most one result, and no uninitialized object that enters or leaves? */
    boolean isClosed() {
        return !takesUninitialized
                && (results == 0 || (results == 1 && !resultType().isUninitialized()));
    }

    /** Which instruction is used outside, or -1. */
    int resultIndex() {
        int index = insts.size() - 1;
        while (index >= 0 && usesLeft[index] == 0) {
            index--;
        }
        return index;
    }

    Type resultType() {
        return results == 0 ? Type.VOID : insts.get(resultIndex()).type();
    }

    /** Do both do the same, given the same inputs and literals? */
    boolean matches(Shape other) {
        if (!wiring.equals(other.wiring)
                || insts.size() != other.insts.size()
                || (self == null) != (other.self == null)
                || !other.isClosed()
                || resultIndex() != other.resultIndex()
                || strictness() != other.strictness()) {
            return false;
        }
        for (int i = 0; i < insts.size(); i++) {
            if (!Edits.areMergeable(insts.get(i), other.insts.get(i), false)) {
                return false;
            }
        }
        return true;
    }

    private int strictness() {
        return insts.getFirst().block().function().access() & Access.STRICT;
    }
}
