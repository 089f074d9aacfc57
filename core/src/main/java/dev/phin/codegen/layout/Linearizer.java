package dev.phin.codegen.layout;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.stack.Prices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays the blocks end to end, with only the jumps that falling through does not make needless. */
public final class Linearizer {
    private static final int MAX_HOPS = 8;

    private final List<MachineInst> insns = new ArrayList<>();

    private Linearizer() {}

    public static List<MachineInst> linearize(MachineFunction function) {

        if (function.blocks.size() > 1) {
            skipEmptyBlocks(function.blocks);
            function.blocks = BlockLayout.order(function, function.blocks.getFirst());
            SwitchGuards.insert(function);
        }
        Linearizer linearizer = new Linearizer();
        List<MachineBlock> blocks = function.blocks;
        for (MachineBlock block : blocks) {
            block.isTarget = block.isLanding || block.isLoopHeader();
        }
        boolean fallenInto = true;
        for (int i = 0; i < blocks.size(); i++) {
            MachineBlock block = blocks.get(i);
            // A return that every jump has copied is no longer needed.
            fallenInto = (fallenInto || block.isTarget)
                    && linearizer.append(block, i + 1 < blocks.size() ? blocks.get(i + 1) : null);
        }
        if (function.ir.origin() == null) {
            linearizer.padMisleadingStart(function);
        }
        return linearizer.insns;
    }

    /**
     * A parameter's name has to cover the first instruction, and HotSpot stretches it over the second when it words a
     * {@code NullPointerException}. So neither may load a value that has moved on to another variable.
     */
    private void padMisleadingStart(MachineFunction function) {
        int padding = 0;
        for (int i = Math.min(2, insns.size()) - 1; i >= 0; i--) {
            VirtualRegister register = insns.get(i).kind == MachineInst.Kind.LOAD ? insns.get(i).register : null;
            padding = register != null
                            && register.isParameter
                            && register.type.isReference()
                            && register.hasMisleadingName()
                    ? 2 - i
                    : padding;
        }
        for (int i = 0; i < padding; i++) {
            insns.addFirst(new MachineInst(MachineInst.Kind.NOP, 0, 0));
        }
        for (int i = 0; padding > 0 && i < insns.size(); i++) {
            insns.get(i).index = i;
        }
        for (int i = 0; padding > 0 && i < function.blocks.size(); i++) {
            function.blocks.get(i).index += padding;
        }
    }

    private static void skipEmptyBlocks(List<MachineBlock> blocks) {
        for (MachineBlock block : blocks) {
            for (MachineInst insn = block.first(); insn != block.head; insn = insn.next) {
                if (insn.boundsLife()) {
                    insn.remove();
                }
            }
        }
        for (MachineBlock block : blocks) {
            for (MachineEdge edge : block.outgoing) {
                for (int hops = 0; hops < MAX_HOPS && onlyJumps(edge.to); hops++) {
                    edge.to = edge.to.exit.edges[0].to;
                }
            }
        }
    }

    /** The target has to declare the types of whatever merges on the stack. */
    private static boolean onlyJumps(MachineBlock block) {
        return block.first() == block.exit
                && block.exit.kind == MachineInst.Kind.GOTO
                && !block.isLanding
                && (block.stackParams.isEmpty()
                        || block.stackParams.size() <= block.exit.edges[0].to.stackParams.size());
    }

    /** Returns whether it falls into the next block. */
    private boolean append(MachineBlock block, @Nullable MachineBlock next) {
        int start = insns.size();
        for (MachineInst insn = block.first(); insn != block.exit; insn = insn.next) {
            add(insn);
        }
        MachineInst exit = block.exit;
        boolean fallsThrough = false;
        if (exit.kind == MachineInst.Kind.GOTO) {
            fallsThrough = proceed(exit.edges[0], next);
        } else if (exit.kind == MachineInst.Kind.BRANCH) {
            MachineEdge taken = exit.edges[0];
            MachineEdge other = exit.edges[1];
            boolean inverts = other.to != next && (taken.to == next || isShortReturn(taken.to));
            exit.condition = inverts ? exit.condition.negate() : exit.condition;
            exit.edges = new MachineEdge[] {inverts ? other : taken};
            add(exit);
            fallsThrough = proceed(inverts ? taken : other, next);
        } else {
            add(exit);
        }
        if (insns.size() == start && block.isTarget) {
            add(new MachineInst(
                    MachineInst.Kind.NOP, 0, 0)); // two frames cannot share an offset, nor a handler its entry
        }
        block.index = start;
        if (insns.size() > start) {
            insns.get(start).block = block;
        }
        return fallsThrough;
    }

    private boolean proceed(MachineEdge edge, @Nullable MachineBlock next) {
        if (edge.to == next) {
            return true;
        }
        if (isShortReturn(edge.to)) {
            for (MachineInst insn = edge.to.first(); insn != edge.to.head; insn = insn.next) {
                add(insn.copy());
            }
        } else {
            MachineInst jump = new MachineInst(MachineInst.Kind.GOTO, 0, 0);
            jump.edges = new MachineEdge[] {edge};
            add(jump);
        }
        return false;
    }

    /** Is a copy of it no longer than a jump to it? */
    private static boolean isShortReturn(MachineBlock block) {
        MachineInst first = block.first();
        return block.exit.kind == MachineInst.Kind.RETURN
                && (first == block.exit || (first.isPush() && first.next == block.exit && first.size() < Prices.JUMP));
    }

    private void add(MachineInst insn) {
        if (!insn.boundsLife()) {
            insn.index = insns.size();
            insns.add(insn);
            for (MachineEdge edge : insn.edges) {
                edge.to.isTarget = true;
            }
        }
    }
}
