package dev.phin.engine;

import dev.phin.ir.Function;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodNode;

/** One method of the input on its way through the engine. */
final class Candidate {
    final MethodNode method;

    /** Its place among the methods of its class. */
    final int index;

    final int sizeBefore;
    final boolean loops;
    Outcome outcome = Outcome.NO_GAIN;
    String detail = "";

    /** Its SSA form, for as long as it may still be rewritten. */
    @Nullable
    Function function;

    List<Backend.Lowered> helpers = List.of();

    Candidate(MethodNode method, int index, int sizeBefore) {
        this.method = method;
        this.index = index;
        this.sizeBefore = sizeBefore;
        loops = Footprint.loops(method);
    }

    void keep(Outcome why, String reason) {
        outcome = why;
        detail = reason;
        function = null;
    }

    boolean isRewritten() {
        return outcome == Outcome.REWRITTEN || outcome == Outcome.SPLIT;
    }
}
