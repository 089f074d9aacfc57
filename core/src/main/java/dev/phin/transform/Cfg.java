package dev.phin.transform;

import dev.phin.analysis.Order;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Small edits of the control-flow graph. */
public final class Cfg {
    private Cfg() {}

    /** Deletes the blocks that the entry does not reach, and returns how many there were. */
    public static int removeUnreachable(Function function) {
        List<Block> reachable = Order.reversePostorder(function);
        List<Block> blocks = function.blocks();
        if (reachable.size() == blocks.size()) {
            return 0;
        }
        boolean[] keep = new boolean[function.blockLimit()];
        for (Block block : reachable) {
            keep[block.id()] = true;
        }
        for (Block block : blocks) {
            if (!keep[block.id()]) {
                function.removeBlock(block);
            }
        }
        return blocks.size() - reachable.size();
    }

    /**
     * Deletes each catch edge behind one for the same class. Those that catch a stack overflow stay, to show which handlers
     * a new call needs. Returns whether any went.
     */
    public static boolean removeShadowedCatches(Function function) {
        boolean any = false;
        for (Block block : function.blocks()) {
            Set<String> caught = new HashSet<>();
            any |= block.removeCatchesIf(
                    edge -> !edge.catchesOverflow() && !caught.add(Objects.requireNonNull(edge.catchType())));
        }
        removeUnreachable(function);
        return any;
    }

    /** Puts an empty block on a normal edge, and returns it. The arguments move to its jump. */
    public static Block splitEdge(Edge edge) {
        Block middle = edge.source().function().addBlockAfter(edge.source());
        middle.jump(edge.target(), edge.arguments());
        edge.redirect(middle);
        return middle;
    }

    /** Ends a block with a jump along one of its own edges, in place of its branch. */
    public static void keepOnly(Edge edge) {
        Block block = edge.source();
        Block target = edge.target();
        Value[] arguments = edge.arguments();
        block.removeTerminator();
        block.jump(target, arguments);
    }

    /** The arguments that {@code out} passes on when its block was entered by {@code in}. */
    public static Value[] argumentsAfter(Edge in, Edge out) {
        Value[] arguments = out.arguments();
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof Param param && param.block() == in.target()) {
                arguments[i] = in.argument(param.index());
            }
        }
        return arguments;
    }
}
