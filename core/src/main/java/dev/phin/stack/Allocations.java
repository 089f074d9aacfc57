package dev.phin.stack;

import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Weavers find the {@code new} of a constructor call by its place, so they need objects made as javac makes them. */
final class Allocations {
    private Allocations() {}

    /** Do allocations nest like brackets, each on the stack throughout, and copied at once if its result is used? */
    static boolean arePlain(List<Step> steps) {
        List<Step> open = new ArrayList<>(0);
        for (Step step : steps) {
            if (step.is(Op.NEW)) {
                open.add(step);
            } else if (step.kind == Step.Kind.STORE && step.type.kind() == Type.Kind.UNINITIALIZED) {
                return false;
            } else if (step.is(Op.INIT) && step.inst().operand(0) instanceof Inst made) {
                Step allocation = open.isEmpty() ? null : open.removeLast();
                if (allocation == null || allocation.inst != made) {
                    return false;
                }
                Step next = steps.get(allocation.index + 1);
                if ((next.kind == Step.Kind.DUP && next.pops == 1) != (step.pushes > 0)) {
                    return false;
                }
            }
        }
        return open.isEmpty();
    }
}
