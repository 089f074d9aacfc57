package dev.phin.transform;

import dev.phin.analysis.Order;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes block parameters that merge nothing or feed nothing. */
public final class Phis {
    private Phis() {}

    /** Replaces each parameter that can only be one value, also by way of other parameters. Returns how many went. */
    public static int removeTrivial(Function function) {
        List<Param> phis = all(function);
        if (phis.isEmpty()) {
            return 0;
        }
        // Optimistic: a parameter is unknown, then one value, and at last itself. That finds cycles of any length.
        @Nullable Value[] known = new Value[function.valueLimit()];
        boolean[] queued = new boolean[known.length];
        Deque<Param> work = new ArrayDeque<>(phis);
        for (Param phi : phis) {
            queued[phi.id()] = true;
        }
        for (Param phi = work.poll(); phi != null; phi = work.poll()) {
            queued[phi.id()] = false;
            Value value = known[phi.id()] == phi ? phi : meet(phi, known);
            if (value != known[phi.id()]) {
                known[phi.id()] = value;
                for (Use use = phi.firstUse(); use != null; use = use.next()) {
                    if (use.user() instanceof Edge edge) {
                        Param next = edge.target().params().get(use.index());
                        if (!queued[next.id()] && known[next.id()] != next) {
                            queued[next.id()] = true;
                            work.add(next);
                        }
                    }
                }
            }
        }
        boolean[] keep = new boolean[known.length];
        boolean any = false;
        for (Param phi : phis) {
            Value value = known[phi.id()];
            keep[phi.id()] = value == null || value == phi;
            if (value != null && value != phi) {
                phi.replaceUsesWith(value);
                any = true;
            }
        }
        // A parameter may have given up while its arguments were still settling.
        return any ? sweep(function, keep) + removeTrivial(function) : 0;
    }

    /** Removes each parameter that only other such parameters use, or overwriting releases. Returns how many went. */
    public static int removeUnused(Function function) {
        List<Param> phis = all(function);
        if (phis.isEmpty()) {
            return 0;
        }
        boolean[] live = new boolean[function.valueLimit()];
        Deque<Param> work = new ArrayDeque<>();
        for (Param phi : phis) {
            for (Use use = phi.firstUse(); use != null && !live[phi.id()]; use = use.next()) {
                if (use.user() instanceof Inst user && (user.op() != Op.RELEASE || user.isClearing())) {
                    live[phi.id()] = true;
                    work.add(phi);
                }
            }
        }
        for (Param phi = work.poll(); phi != null; phi = work.poll()) {
            for (Edge edge : phi.block().predecessors()) {
                if (edge.argument(phi.index()) instanceof Param next && isPhi(next) && !live[next.id()]) {
                    live[next.id()] = true;
                    work.add(next);
                }
            }
        }
        return sweep(function, live);
    }

    private static @Nullable Value meet(Param phi, @Nullable Value[] known) {
        Value met = null;
        for (Edge edge : phi.block().predecessors()) {
            Value argument = edge.argument(phi.index());
            Value value = argument instanceof Param param && isPhi(param) ? known[param.id()] : argument;
            if (value != null && argument != phi) {
                if (met != null && !met.sameAs(value)) {
                    return phi;
                }
                met = met == null ? value : met;
            }
        }
        Value before = known[phi.id()];
        return before != null && met != null && before.sameAs(met) ? before : met;
    }

    private static boolean isPhi(Param param) {
        return !param.block().isEntry();
    }

    private static List<Param> all(Function function) {
        List<Block> blocks = function.blocks();
        boolean any = false;
        for (int i = 1; i < blocks.size() && !any; i++) {
            any = !blocks.get(i).params().isEmpty();
        }
        List<Param> phis = new ArrayList<>();
        if (any) {
            for (Block block : Order.reversePostorder(function)) {
                if (!block.isEntry() && !block.params().isEmpty()) {
                    phis.addAll(block.params());
                }
            }
        }
        return phis;
    }

    private static int sweep(Function function, boolean[] keep) {
        int removed = 0;
        BitSet doomed = new BitSet();
        for (Block block : function.blocks()) {
            if (block.isEntry() || block.params().isEmpty()) {
                continue;
            }
            doomed.clear();
            for (Param param : block.params()) {
                doomed.set(param.index(), !keep[param.id()]);
            }
            if (!doomed.isEmpty()) {
                removed += doomed.cardinality();
                block.removeParams(doomed);
            }
        }
        return removed;
    }
}
