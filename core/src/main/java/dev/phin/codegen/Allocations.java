package dev.phin.codegen;

import dev.phin.codegen.mir.MachineInst;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Weavers find the {@code new} of a constructor call by its place, so they need objects made as javac makes them. */
final class Allocations {
    private Allocations() {}

    /** Do allocations nest like brackets, each on the stack throughout, and copied at once if its result is used? */
    static boolean arePlain(List<MachineInst> insns) {
        List<MachineInst> open = new ArrayList<>(0);
        for (MachineInst insn : insns) {
            if (insn.is(Op.NEW)) {
                open.add(insn);
            } else if (insn.kind == MachineInst.Kind.STORE && insn.type.kind() == Type.Kind.UNINITIALIZED) {
                return false;
            } else if (insn.is(Op.INIT) && insn.inst().operand(0) instanceof Inst made) {
                MachineInst allocation = open.isEmpty() ? null : open.removeLast();
                if (allocation == null || allocation.inst != made) {
                    return false;
                }
                MachineInst next = insns.get(allocation.index + 1);
                if ((next.kind == MachineInst.Kind.DUP && next.pops == 1) != (insn.pushes > 0)) {
                    return false;
                }
            }
        }
        return open.isEmpty();
    }
}
