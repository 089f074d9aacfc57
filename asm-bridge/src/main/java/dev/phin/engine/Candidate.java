package dev.phin.engine;

import dev.phin.bytecode.Insns;
import dev.phin.ir.Function;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** One method of the input on its way through the engine. */
final class Candidate {
    private static final int TRIVIAL_BYTES = 35;

    final MethodNode method;

    /** Its place among the methods of its class. */
    final int index;

    final int sizeBefore;
    final boolean loops;

    /** Is it a few instructions in a row that store to no local? Most methods are, and they hardly ever get shorter. */
    final boolean isTrivial;

    /** Has its new code a loop, if that is still over the limit? */
    boolean loopsAfter;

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
        isTrivial = sizeBefore <= TRIVIAL_BYTES && isStraight(method);
        loops = !isTrivial && Footprint.loops(method);
    }

    private static boolean isStraight(MethodNode method) {
        for (AbstractInsnNode insn = method.instructions.getFirst(); insn != null; insn = insn.getNext()) {
            int opcode = insn.getOpcode();
            boolean stores = (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) || opcode == Opcodes.IINC;
            if (stores || insn instanceof FrameNode || insn instanceof JumpInsnNode) {
                return false;
            }
        }
        return true;
    }

    /** Does a {@code dup} follow each {@code new}, as weavers expect? */
    boolean hasPlainAllocations() {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn.getOpcode() == Opcodes.NEW && insn.getNext().getOpcode() != Opcodes.DUP) {
                return false;
            }
        }
        return true;
    }

    /** Has it a handler or a switch? Decompilers and coverage tools know those only in the shape that compilers give them. */
    boolean isIntricate() {
        for (AbstractInsnNode insn = method.instructions.getFirst(); insn != null; insn = insn.getNext()) {
            if (Insns.isSwitch(insn.getOpcode())) {
                return true;
            }
        }
        return !method.tryCatchBlocks.isEmpty();
    }

    void keep(Outcome why, String reason) {
        outcome = why;
        detail = reason;
        function = null;
        helpers = List.of();
    }

    MethodResult.Remainder remainder() {
        boolean runsOnce = method.name.equals("<clinit>") && !(isRewritten() ? loopsAfter : loops);
        return runsOnce ? MethodResult.Remainder.RUNS_ONCE : MethodResult.Remainder.MAY_RUN_OFTEN;
    }

    boolean isRewritten() {
        return outcome == Outcome.REWRITTEN || outcome == Outcome.SPLIT;
    }
}
