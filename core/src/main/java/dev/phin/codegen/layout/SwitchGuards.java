package dev.phin.codegen.layout;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import java.util.List;

/**
 * Puts a jump after a switch where other code, which expects more on the stack, would follow it. To word a {@code
 * NullPointerException}, HotSpot simulates the stack as if a switch fell through, and may crash if that underflows.
 */
final class SwitchGuards {
    private SwitchGuards() {}

    /** The order of the blocks must be final. */
    static void insert(MachineFunction function) {
        List<MachineBlock> blocks = function.blocks;
        int[] heights = null;
        for (int i = blocks.size() - 2; i >= 0; i--) {
            MachineInst exit = blocks.get(i).exit;
            if (exit.kind == MachineInst.Kind.SWITCH) {
                heights = heights == null ? heights(blocks) : heights;
                MachineEdge edge = exit.edges[0];
                MachineBlock target = edge.to;
                if (heightAfter(i, blocks, heights) > heights[target.index]) {
                    MachineBlock guard = MachineBlock.onEdge(edge);
                    guard.liveIn.addAll(target.liveIn);
                    guard.incoming.add(edge);
                    target.incoming.add(guard.exit.edges[0]);
                    blocks.add(i + 1, guard);
                }
            }
        }
    }

    /** A return that only jumps reach may be copied into them, and then the block behind it comes next. */
    private static int heightAfter(int index, List<MachineBlock> blocks, int[] heights) {
        int height = 0;
        boolean mayVanish = true;
        for (int i = index + 1; i < blocks.size() && mayVanish; i++) {
            MachineBlock next = blocks.get(i);
            height = Math.max(height, heights[next.index]);
            mayVanish = next.exit.kind == MachineInst.Kind.RETURN && !next.isLanding;
            for (MachineEdge edge : blocks.get(index).exit.edges) {
                mayVanish &= edge.to != next;
            }
        }
        return height;
    }

    /** By block index: the words on the stack at its start. */
    private static int[] heights(List<MachineBlock> blocks) {
        int[] heights = new int[blocks.size()];
        for (MachineBlock block : blocks) {
            int height = block.isLanding ? 1 : heights[block.index];
            heights[block.index] = height;
            for (MachineInst insn = block.first(); insn != block.head; insn = insn.next) {
                height += insn.pushes - insn.pops;
            }
            for (int i = 0; i < block.exit.edges.length && block.exit.kind != MachineInst.Kind.INST; i++) {
                heights[block.exit.edges[i].to.index] = height;
            }
        }
        return heights;
    }
}
