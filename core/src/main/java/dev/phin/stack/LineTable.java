package dev.phin.stack;

import dev.phin.ir.Effects;
import dev.phin.ir.Inst;
import java.util.List;

/** Marks the steps where the line changes. A line starts with the pushes for its first instruction. */
final class LineTable {
    private LineTable() {}

    /** For size, only the lines that a stack trace can show are kept. */
    static void mark(List<Step> steps, boolean forSize) {
        int current = Inst.NO_LINE;
        Step start = steps.getFirst();
        for (Step step : steps) {
            if (step.chunk != null || (start == null && step.isPush())) {
                start = step;
            }
            int line = step.line;
            if (step.kind == Step.Kind.INST || line != Inst.NO_LINE) {
                boolean matters = !forSize || (step.kind == Step.Kind.INST && Effects.mayThrow(step.inst()));
                if (line != Inst.NO_LINE && line != current && matters) {
                    Step first = start == null ? step : start;
                    first.startsLine = true;
                    first.line = line;
                    current = line;
                }
                start = null;
            }
        }
    }
}
