package dev.phin.it.generated;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** ASM blanks dead code when it computes frames, but may leave a handler over it, which then does not verify. */
final class DeadRanges {
    private DeadRanges() {}

    /** Drops the ranges in which no instruction can be reached. */
    static void drop(MethodNode method) {
        List<TryCatchBlockNode> dead = new ArrayList<>(method.tryCatchBlocks);
        BitSet reached = new BitSet();
        Deque<AbstractInsnNode> work = new ArrayDeque<>(List.of(method.instructions.getFirst()));
        while (!work.isEmpty() && !dead.isEmpty()) {
            AbstractInsnNode insn = work.pop();
            int index = method.instructions.indexOf(insn);
            if (reached.get(index)) {
                continue;
            }
            reached.set(index);
            addSuccessors(insn, work);
            dead.removeIf(range -> insn.getOpcode() >= 0
                    && method.instructions.indexOf(range.start) < index
                    && index < method.instructions.indexOf(range.end)
                    && work.add(range.handler));
        }
        method.tryCatchBlocks.removeAll(dead);
    }

    private static void addSuccessors(AbstractInsnNode insn, Deque<AbstractInsnNode> work) {
        if (insn instanceof JumpInsnNode jump) {
            work.add(jump.label);
        } else if (insn instanceof TableSwitchInsnNode table) {
            work.addAll(table.labels);
            work.add(table.dflt);
        } else if (insn instanceof LookupSwitchInsnNode lookup) {
            work.addAll(lookup.labels);
            work.add(lookup.dflt);
        }
        int opcode = insn.getOpcode();
        boolean ends = opcode == Opcodes.GOTO
                || opcode == Opcodes.ATHROW
                || (opcode >= Opcodes.RET && opcode <= Opcodes.RETURN);
        if (!ends && insn.getNext() != null) {
            work.add(insn.getNext());
        }
    }
}
