package dev.phin.stack;

/**
 * Tells where a value can wait on the operand stack across branches. That is from one chunk to a later one if the
 * stretch between them is closed: entered only at its start, left only at its end, with no loop and no handler.
 */
final class Stretches {
    private static final int LONGEST = 256;

    /** By chunk index: the lowest predecessor, or -1 if the stack has to be empty there. */
    private final int[] lowest;

    /** By chunk index: the highest successor, or beyond all if nothing may stay on the stack. */
    private final int[] highest;

    Stretches(Method method) {
        int count = method.chunks.size();
        lowest = new int[count];
        highest = new int[count];
        for (Chunk chunk : method.chunks) {
            int low = chunk.isLanding || chunk.index == 0 ? -1 : count;
            for (Link link : chunk.incoming) {
                low = Math.min(low, link.from.index < chunk.index ? link.from.index : -1);
            }
            int high = chunk.exit.kind == Step.Kind.RETURN && !method.mayLeaveStackAt(chunk.exit) ? count : -1;
            for (int i = 0; chunk.exit.kind != Step.Kind.INST && i < chunk.exit.links.length; i++) {
                Chunk to = chunk.exit.links[i].to;
                high = Math.max(high, to.index > chunk.index ? to.index : count);
            }
            lowest[chunk.index] = low;
            highest[chunk.index] = high;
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

    /** The start of the shortest closed stretch that ends at a chunk, or -1. */
    int startBefore(int end) {
        int start = lowest[end];
        for (int index = end - 1; index > start && start >= 0 && end - start <= LONGEST; index--) {
            start = Math.min(start, lowest[index]);
        }
        return start >= 0 && isClosed(start, end) ? start : -1;
    }
}
