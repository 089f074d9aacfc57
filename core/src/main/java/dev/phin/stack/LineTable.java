package dev.phin.stack;

import dev.phin.ir.Effects;
import dev.phin.ir.Inst;
import java.util.List;

/**
 * Marks the steps where the line changes. A line starts with the pushes for its first instruction, and no step comes
 * under a line that the input did not run on the same path.
 */
final class LineTable {
    /** How far a jump that has no line is followed to find one. */
    private static final int MAX_HOPS = 8;

    private LineTable() {}

    /** Gives the line of an assignment that has become a move, or a value on the stack, to its push. */
    static void placeTailLines(Method method) {
        for (Chunk chunk : method.chunks) {
            Step first = null;
            for (Step step = chunk.exit.previous;
                    chunk.tailLine != Inst.NO_LINE
                            && step != chunk.head
                            && step.line == Inst.NO_LINE
                            && step.kind != Step.Kind.INST;
                    step = step.previous) {
                first = step.isPush() ? step : first;
            }
            if (first != null) {
                first.line = chunk.tailLine;
            }
        }
    }

    /** For size, only the lines that a stack trace can show are kept. */
    static void mark(List<Step> steps, boolean forSize) {
        int current = Inst.NO_LINE;
        Step start = steps.getFirst();
        for (Step step : steps) {
            if (step.chunk != null || (start == null && step.isPush())) {
                start = step;
            }
            int line = step.line;
            if (step.chunk != null && step.chunk.isTarget && current != Inst.NO_LINE && !forSize) {
                current = begin(step, lineAhead(step, steps), current);
            }
            if (step.kind == Step.Kind.INST || line != Inst.NO_LINE) {
                if (!forSize || (step.kind == Step.Kind.INST && Effects.mayThrow(step.inst()))) {
                    current = begin(start == null || start.startsLine ? step : start, line, current);
                }
                start = null;
            }
        }
    }

    private static int begin(Step step, int line, int current) {
        if (line == Inst.NO_LINE || line == current) {
            return current;
        }
        step.startsLine = true;
        step.line = line;
        return line;
    }

    /** The first line that is sure to follow, if no branch or call comes first. */
    private static int lineAhead(Step from, List<Step> steps) {
        Step step = from;
        for (int hops = 0; step.line == Inst.NO_LINE && hops < MAX_HOPS; ) {
            if (step.kind == Step.Kind.GOTO) {
                step = steps.get(step.target(0));
                hops++;
            } else if (step.fallsThrough()
                    && step.kind != Step.Kind.BRANCH
                    && !(step.kind == Step.Kind.INST && step.inst().op().isCall())) {
                step = steps.get(step.index + 1);
            } else {
                break;
            }
        }
        return step.line;
    }
}
