package dev.phin.stack;

import java.util.List;

/**
 * Puts a jump after a switch where other code, which expects more on the stack, would follow it. To word a {@code
 * NullPointerException}, HotSpot simulates the stack as if a switch fell through, and may crash if that underflows.
 */
final class SwitchGuards {
    private SwitchGuards() {}

    /** The order of the chunks must be final. */
    static void insert(Method method) {
        List<Chunk> chunks = method.chunks;
        int[] heights = null;
        for (int i = chunks.size() - 2; i >= 0; i--) {
            Step exit = chunks.get(i).exit;
            if (exit.kind == Step.Kind.SWITCH) {
                heights = heights == null ? heights(chunks) : heights;
                Link link = exit.links[0];
                Chunk target = link.to;
                if (heightAfter(i, chunks, heights) > heights[target.index]) {
                    Chunk guard = Chunk.onLink(link);
                    guard.liveIn.addAll(target.liveIn);
                    guard.incoming.add(link);
                    target.incoming.add(guard.exit.links[0]);
                    chunks.add(i + 1, guard);
                }
            }
        }
    }

    /** A return that only jumps reach may be copied into them, and then the chunk behind it comes next. */
    private static int heightAfter(int index, List<Chunk> chunks, int[] heights) {
        int height = 0;
        boolean mayVanish = true;
        for (int i = index + 1; i < chunks.size() && mayVanish; i++) {
            Chunk next = chunks.get(i);
            height = Math.max(height, heights[next.index]);
            mayVanish = next.exit.kind == Step.Kind.RETURN && !next.isLanding;
            for (Link link : chunks.get(index).exit.links) {
                mayVanish &= link.to != next;
            }
        }
        return height;
    }

    /** By chunk index: the words on the stack at its start. */
    private static int[] heights(List<Chunk> chunks) {
        int[] heights = new int[chunks.size()];
        for (Chunk chunk : chunks) {
            int height = chunk.isLanding ? 1 : heights[chunk.index];
            heights[chunk.index] = height;
            for (Step step = chunk.first(); step != chunk.head; step = step.next) {
                height += step.pushes - step.pops;
            }
            for (int i = 0; i < chunk.exit.links.length && chunk.exit.kind != Step.Kind.INST; i++) {
                heights[chunk.exit.links[i].to.index] = height;
            }
        }
        return heights;
    }
}
