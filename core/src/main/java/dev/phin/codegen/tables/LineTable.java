package dev.phin.codegen.tables;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.ir.Effects;
import dev.phin.ir.Inst;
import java.util.List;

/**
 * Marks the instructions where the line changes. A line starts with the pushes for its first instruction, and no instruction comes
 * under a line that the input did not run on the same path.
 */
public final class LineTable {
    /** How far a jump that has no line is followed to find one. */
    private static final int MAX_HOPS = 8;

    private LineTable() {}

    /** Gives the line of an assignment that has become a move, or a value on the stack, to its push. */
    public static void placeTailLines(MachineFunction function) {
        for (MachineBlock block : function.blocks) {
            MachineInst first = null;
            for (MachineInst insn = block.exit.previous;
                    block.tailLine != Inst.NO_LINE
                            && insn != block.head
                            && insn.line == Inst.NO_LINE
                            && insn.kind != MachineInst.Kind.INST;
                    insn = insn.previous) {
                first = insn.isPush() ? insn : first;
            }
            if (first != null) {
                first.line = block.tailLine;
            }
        }
    }

    /** For size, only the lines that a stack trace can show are kept. */
    public static void mark(List<MachineInst> insns, boolean forSize) {
        int current = Inst.NO_LINE;
        MachineInst start = insns.getFirst();
        for (MachineInst insn : insns) {
            if (insn.block != null || (start == null && insn.isPush())) {
                start = insn;
            }
            int line = insn.line;
            if (insn.block != null && insn.block.isTarget && current != Inst.NO_LINE && !forSize) {
                current = begin(insn, lineAhead(insn, insns), current);
            }
            if (insn.kind == MachineInst.Kind.INST || line != Inst.NO_LINE) {
                if (!forSize || (insn.kind == MachineInst.Kind.INST && Effects.mayThrow(insn.inst()))) {
                    current = begin(start == null || start.startsLine ? insn : start, line, current);
                }
                start = null;
            }
        }
    }

    private static int begin(MachineInst insn, int line, int current) {
        if (line == Inst.NO_LINE || line == current) {
            return current;
        }
        insn.startsLine = true;
        insn.line = line;
        return line;
    }

    /** The first line that is sure to follow, if no branch or call comes first. */
    private static int lineAhead(MachineInst from, List<MachineInst> insns) {
        MachineInst insn = from;
        for (int hops = 0; insn.line == Inst.NO_LINE && hops < MAX_HOPS; ) {
            if (insn.kind == MachineInst.Kind.GOTO) {
                insn = insns.get(insn.target(0));
                hops++;
            } else if (insn.fallsThrough()
                    && insn.kind != MachineInst.Kind.BRANCH
                    && !(insn.kind == MachineInst.Kind.INST && insn.inst().op().isCall())) {
                insn = insns.get(insn.index + 1);
            } else {
                break;
            }
        }
        return insn.line;
    }
}
