package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which monitors the method holds at the start of each block. */
public final class Locks {
    /** A stack of monitors. Two blocks hold the same ones only if they have the very same object. */
    public static final class Held {
        private final @Nullable Held outer;
        private final @Nullable Inst enter;
        private final int depth;

        private Held(@Nullable Held outer, @Nullable Inst enter) {
            this.enter = enter;
            this.outer = outer;
            depth = outer == null ? 0 : outer.depth + 1;
        }

        public int depth() {
            return depth;
        }

        /** The others, under the innermost. There must be an innermost. */
        public Held outer() {
            return Objects.requireNonNull(outer);
        }

        /** The instruction that took the innermost. */
        public Inst enter() {
            return Objects.requireNonNull(enter);
        }
    }

    private static final Held NONE = new Held(null, null);

    private final @Nullable Held[] atStart;
    private final int[] fewest;
    private final int[] depthAtEnd;
    private final Map<Inst, Held> entered = new HashMap<>();
    private boolean structured = true;

    public Locks(Function function) {
        atStart = new Held[function.blockLimit()];
        fewest = new int[atStart.length];
        depthAtEnd = new int[atStart.length];
        if (function.hasMonitors()) {
            solve(function);
        }
    }

    /** Do the monitors nest, and agree wherever paths meet? If not, every block is said to hold none. */
    public boolean areStructured() {
        return structured;
    }

    public Held held(Block block) {
        Held held = atStart[block.id()];
        return held == null || !structured ? NONE : held;
    }

    /** What is held after an instruction, given what is held before it. */
    public Held after(Inst inst, Held before) {
        if (inst.op() == Op.MONITOR_ENTER) {
            return entered.computeIfAbsent(inst, _ -> new Held(before, inst));
        }
        return inst.op() == Op.MONITOR_EXIT && before != NONE ? before.outer() : before;
    }

    /** The lowest depth at any point of the block. */
    public int fewest(Block block) {
        return structured ? fewest[block.id()] : 0;
    }

    /** How many it holds at its end. Where monitors are not structured, that is by the first path that leads there. */
    public int depthAtEnd(Block block) {
        return depthAtEnd[block.id()];
    }

    /** Is it a phi that names a monitor to leave, by itself or through other phis? */
    public static boolean reachesUnlock(Value value) {
        BitSet seen = new BitSet();
        List<Value> work = new ArrayList<>(value instanceof Param ? List.of(value) : List.of());
        while (!work.isEmpty()) {
            for (Use use = work.removeLast().firstUse(); use != null; use = use.next()) {
                if (use.user() instanceof Inst inst && inst.op() == Op.MONITOR_EXIT) {
                    return true;
                }
                Param phi =
                        use.user() instanceof Edge edge ? edge.target().params().get(use.index()) : null;
                if (phi != null && !seen.get(phi.id())) {
                    seen.set(phi.id());
                    work.add(phi);
                }
            }
        }
        return false;
    }

    private void solve(Function function) {
        atStart[function.entry().id()] = NONE;
        for (Block block : Order.reversePostorder(function)) {
            Held held = Objects.requireNonNull(atStart[block.id()]);
            Held whenThrown = held;
            fewest[block.id()] = held.depth;
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                whenThrown = inst.op() == Op.GOTO ? whenThrown : held;
                structured &= inst.op() == Op.MONITOR_EXIT ? held != NONE : inst.op() != Op.RETURN || held == NONE;
                held = after(inst, held);
                fewest[block.id()] = Math.min(fewest[block.id()], held.depth);
            }
            depthAtEnd[block.id()] = held.depth;
            for (int i = 0; i < block.successorCount(); i++) {
                Edge edge = block.successor(i);
                Held along = edge.isCatch() ? whenThrown : held;
                Held known = atStart[edge.target().id()];
                structured &= known == null || known == along;
                atStart[edge.target().id()] = known == null ? along : known;
            }
        }
    }
}
