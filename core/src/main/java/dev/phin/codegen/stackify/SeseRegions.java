package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;

/**
 * Tells where a value can wait on the operand stack across branches. That is from one block to a later one if the
 * region between them is closed: entered only at its start, left only at its end, with no loop and no handler.
 */
final class SeseRegions {
    private static final int LONGEST = 256;

    /** By block index: the lowest predecessor, or -1 if the stack has to be empty there. */
    private final int[] lowest;

    /** By block index: the highest successor, or beyond all if nothing may stay on the stack. */
    private final int[] highest;

    SeseRegions(MachineFunction function) {
        int count = function.blocks.size();
        lowest = new int[count];
        highest = new int[count];
        for (MachineBlock block : function.blocks) {
            int low = block.isLanding || block.index == 0 ? -1 : count;
            for (MachineEdge edge : block.incoming) {
                low = Math.min(low, edge.from.index < block.index ? edge.from.index : -1);
            }
            int high = block.exit.kind == MachineInst.Kind.RETURN && !function.mayLeaveStackAt(block.exit) ? count : -1;
            for (int i = 0; block.exit.kind != MachineInst.Kind.INST && i < block.exit.edges.length; i++) {
                MachineBlock to = block.exit.edges[i].to;
                high = Math.max(high, to.index > block.index ? to.index : count);
            }
            lowest[block.index] = low;
            highest[block.index] = high;
        }
    }

    boolean isClosed(int from, int to) {
        if (to - from > LONGEST) {
            return false;
        }
        for (int index = from; index < to; index++) {
            if (highest[index] > to || lowest[index + 1] < from) {
                return false;
            }
        }
        return true;
    }

    /** The start of the shortest closed region that ends at a block, or -1. */
    int startBefore(int end) {
        int start = lowest[end];
        for (int index = end - 1; index > start && start >= 0 && end - start <= LONGEST; index--) {
            start = Math.min(start, lowest[index]);
        }
        return start >= 0 && isClosed(start, end) ? start : -1;
    }
}
