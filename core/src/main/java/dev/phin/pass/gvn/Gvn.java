package dev.phin.pass.gvn;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Order;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.Cleanup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Uses what dominating code has already found out: its values ({@link Redundancies}), and the outcome of its tests
 * and casts ({@link Guards}).
 */
public final class Gvn implements Pass {
    /** Fewer instructions and parameters than this cannot repeat anything that is worth a slot. */
    private static final int MIN_VALUES = 3;

    @Override
    public String name() {
        return "gvn";
    }

    @Override
    public String description() {
        return "reuses values and loads, and drops casts and tests that are already decided";
    }

    @Override
    public void run(Function function, Context context) {
        if (function.valueLimit() < MIN_VALUES) {
            return;
        }
        int before = context.changeCount(function);
        Reach reach = new Reach(function);
        new Redundancies(function, reach, context).run();
        new Guards(function, reach, context).run();
        if (context.changeCount(function) > before) {
            Cleanup.afterCuts(function);
        }
    }

    /** Where the completion of an instruction can be relied on. It stays true while edges are only removed. */
    static final class Reach {
        private final Function function;
        private final List<Block> order;
        private @Nullable Dominators dominators;

        Reach(Function function) {
            this.function = function;
            order = function.blocks().size() == 1 ? function.blocks() : Order.reversePostorder(function);
        }

        /** The blocks, each after those that dominate it. */
        List<Block> order() {
            return order;
        }

        /** The first block in which the instruction is known not to have thrown, if there is one. */
        static @Nullable Block after(Inst inst) {
            Block block = inst.block();
            return block.thrower() != inst ? block : block.edges().isEmpty() ? null : after(block.edge(0));
        }

        /** The first block in which the edge is known to have been taken, if there is one. */
        static @Nullable Block after(Edge edge) {
            return edge.target().predecessors().size() == 1 ? edge.target() : null;
        }

        boolean covers(@Nullable Block from, Block block) {
            if (from == block || from == null || from.isEntry()) {
                return from != null;
            }
            dominators = dominators == null ? new Dominators(function) : dominators;
            return dominators.isReachable(block) && dominators.dominates(from, block);
        }
    }
}
