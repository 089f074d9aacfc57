package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the JVM tracks about a frame besides its values: how many locks it holds, and whether it has yet to call
 * {@code super()}. Paths that differ in either must not share a block.
 */
public final class FrameStates {
    private static final int UNSEEN = Integer.MIN_VALUE;
    private static final int UNINITIALIZED = 1;
    private static final int LOCK = 2;

    private final int @Nullable [] atEnd;

    public FrameStates(Function function) {
        atEnd = function.isConstructor() || function.hasMonitors() ? solve(function) : null;
    }

    /** A number that is equal for two blocks if they end in the same state. */
    public int atEnd(Block block) {
        return atEnd == null ? 0 : atEnd[block.id()];
    }

    private static int[] solve(Function function) {
        int[] states = new int[function.blockLimit()];
        Arrays.fill(states, UNSEEN);
        states[function.entry().id()] = function.isConstructor() ? UNINITIALIZED : 0;
        List<Block> work = new ArrayList<>(List.of(function.entry()));
        while (!work.isEmpty()) {
            Block block = work.removeLast();
            int state = states[block.id()];
            int whenThrown = state;
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                whenThrown = inst.op() == Op.GOTO ? whenThrown : state;
                state = after(inst, state);
            }
            states[block.id()] = state;
            for (int i = 0; i < block.successorCount(); i++) {
                Edge edge = block.successor(i);
                if (states[edge.target().id()] == UNSEEN) {
                    states[edge.target().id()] = edge.isCatch() ? whenThrown : state;
                    work.add(edge.target());
                }
            }
        }
        return states;
    }

    private static int after(Inst inst, int state) {
        if (inst.op() == Op.INIT && inst.operand(0).type().kind() == Type.Kind.UNINITIALIZED_THIS) {
            return state & ~UNINITIALIZED;
        }
        return state + (inst.op() == Op.MONITOR_ENTER ? LOCK : inst.op() == Op.MONITOR_EXIT ? -LOCK : 0);
    }
}
