package dev.phin.stack;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays the chunks end to end, with only the jumps that falling through does not make needless. */
final class Linearizer {
    private static final int MAX_HOPS = 8;

    private final List<Step> steps = new ArrayList<>();

    private Linearizer() {}

    static List<Step> linearize(Method method) {
        if (!method.forSize) {
            LineTable.placeTailLines(method);
        }
        if (method.chunks.size() > 1) {
            skipEmptyChunks(method.chunks);
            method.chunks = Layout.order(method, method.chunks.getFirst());
            SwitchGuards.insert(method);
        }
        Linearizer linearizer = new Linearizer();
        List<Chunk> chunks = method.chunks;
        for (Chunk chunk : chunks) {
            chunk.isTarget = chunk.isLanding || chunk.isLoopHeader();
        }
        boolean fallenInto = true;
        for (int i = 0; i < chunks.size(); i++) {
            Chunk chunk = chunks.get(i);
            // A return that every jump has copied is no longer needed.
            fallenInto = (fallenInto || chunk.isTarget)
                    && linearizer.append(chunk, i + 1 < chunks.size() ? chunks.get(i + 1) : null);
        }
        if (method.function.origin() == null) {
            linearizer.padMisleadingStart(method);
        }
        return linearizer.steps;
    }

    /**
     * A parameter's name has to cover the first instruction, and HotSpot stretches it over the second when it words a
     * {@code NullPointerException}. So neither may load a value that has moved on to another variable.
     */
    private void padMisleadingStart(Method method) {
        int padding = 0;
        for (int i = Math.min(2, steps.size()) - 1; i >= 0; i--) {
            Local local = steps.get(i).kind == Step.Kind.LOAD ? steps.get(i).local : null;
            padding = local != null && local.isParameter && local.type.isReference() && local.hasMisleadingName()
                    ? 2 - i
                    : padding;
        }
        for (int i = 0; i < padding; i++) {
            steps.addFirst(new Step(Step.Kind.NOP, 0, 0));
        }
        for (int i = 0; padding > 0 && i < steps.size(); i++) {
            steps.get(i).index = i;
        }
        for (int i = 0; padding > 0 && i < method.chunks.size(); i++) {
            method.chunks.get(i).index += padding;
        }
    }

    private static void skipEmptyChunks(List<Chunk> chunks) {
        for (Chunk chunk : chunks) {
            for (Step step = chunk.first(); step != chunk.head; step = step.next) {
                if (step.boundsLife()) {
                    step.remove();
                }
            }
        }
        for (Chunk chunk : chunks) {
            for (Link link : chunk.outgoing) {
                for (int hops = 0; hops < MAX_HOPS && onlyJumps(link.to); hops++) {
                    link.to = link.to.exit.links[0].to;
                }
            }
        }
    }

    /** The target has to declare the types of whatever merges on the stack. */
    private static boolean onlyJumps(Chunk chunk) {
        return chunk.first() == chunk.exit
                && chunk.exit.kind == Step.Kind.GOTO
                && !chunk.isLanding
                && (chunk.stackParams.isEmpty()
                        || chunk.stackParams.size() <= chunk.exit.links[0].to.stackParams.size());
    }

    /** Returns whether it falls into the next chunk. */
    private boolean append(Chunk chunk, @Nullable Chunk next) {
        int start = steps.size();
        for (Step step = chunk.first(); step != chunk.exit; step = step.next) {
            add(step);
        }
        Step exit = chunk.exit;
        boolean fallsThrough = false;
        if (exit.kind == Step.Kind.GOTO) {
            fallsThrough = proceed(exit.links[0], next);
        } else if (exit.kind == Step.Kind.BRANCH) {
            Link taken = exit.links[0];
            Link other = exit.links[1];
            boolean inverts = other.to != next && (taken.to == next || isShortReturn(taken.to));
            exit.condition = inverts ? exit.condition.negate() : exit.condition;
            exit.links = new Link[] {inverts ? other : taken};
            add(exit);
            fallsThrough = proceed(inverts ? taken : other, next);
        } else {
            add(exit);
        }
        if (steps.size() == start && chunk.isTarget) {
            add(new Step(Step.Kind.NOP, 0, 0)); // two frames cannot share an offset, nor a handler its entry
        }
        chunk.index = start;
        if (steps.size() > start) {
            steps.get(start).chunk = chunk;
        }
        return fallsThrough;
    }

    private boolean proceed(Link link, @Nullable Chunk next) {
        if (link.to == next) {
            return true;
        }
        if (isShortReturn(link.to)) {
            for (Step step = link.to.first(); step != link.to.head; step = step.next) {
                add(step.copy());
            }
        } else {
            Step jump = new Step(Step.Kind.GOTO, 0, 0);
            jump.links = new Link[] {link};
            add(jump);
        }
        return false;
    }

    /** Is a copy of it no longer than a jump to it? */
    private static boolean isShortReturn(Chunk chunk) {
        Step first = chunk.first();
        return chunk.exit.kind == Step.Kind.RETURN
                && (first == chunk.exit || (first.isPush() && first.next == chunk.exit && first.size() < Prices.JUMP));
    }

    private void add(Step step) {
        if (!step.boundsLife()) {
            step.index = steps.size();
            steps.add(step);
            for (Link link : step.links) {
                link.to.isTarget = true;
            }
        }
    }
}
