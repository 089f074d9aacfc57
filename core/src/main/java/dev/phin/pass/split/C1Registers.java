package dev.phin.pass.split;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.transform.extract.Helpers;

/**
 * Estimates the virtual registers that C1 needs for a function. Past its limit C1 gives up, having spent the time, and
 * the function stays in the interpreter until C2 takes it.
 */
final class C1Registers {
    /** {@code vreg_limit} in HotSpot's {@code c1_LIR.hpp}. */
    static final int LIMIT = 10_000;

    /** What a piece aims at, so that the code which passes its values fits too. */
    static final int AIM = LIMIT * 7 / 8;

    /** With its counters, and a small callee inlined. */
    private static final int CALL = 22;

    private static final int CHECKED = 9;
    private static final int BRANCH = 4;

    private C1Registers() {}

    static int estimate(Function function) {
        return function.blocks().stream().mapToInt(C1Registers::estimate).sum();
    }

    static int estimate(Block block) {
        int registers = 0;
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            registers += of(inst);
        }
        // Each argument is a move, even of a variable that has not changed, and each move can start an interval.
        for (Edge edge : block.edges()) {
            registers += edge.argumentCount();
        }
        return registers;
    }

    private static int of(Inst inst) {
        return switch (inst.op()) {
            case ARRAY_STORE, PUT_FIELD, PUT_STATIC ->
                inst.operand(inst.operandCount() - 1).type().isReference() ? CHECKED : 2;
            case NEW, NEW_ARRAY, CHECK_CAST, INSTANCE_OF -> CHECKED;
            case IF, SWITCH -> BRANCH;
            case GOTO, HOLD, RELEASE -> 0;
            default -> inst.op().isCall() && !Helpers.isCalledBy(inst) ? CALL : 1;
        };
    }
}
