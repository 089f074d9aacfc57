package dev.phin.shrink.edit;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Keeps only the entries of a line table that a stack trace can show. */
public final class Lines implements Opcodes {
    private Lines() {}

    public static void thin(MethodNode method) {
        LineNumberNode pending = null;
        LineNumberNode shown = null;
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (insn instanceof LineNumberNode entry) {
                if (pending != null) {
                    method.instructions.remove(pending);
                }
                pending = entry;
            } else if (pending != null && mayThrow(insn)) {
                if (shown != null && shown.line == pending.line) {
                    method.instructions.remove(pending);
                } else {
                    if (shown == null) { // a stack overflows at the first instruction
                        pending.start = new LabelNode();
                        method.instructions.remove(pending);
                        method.instructions.insert(pending);
                        method.instructions.insert(pending.start);
                    }
                    shown = pending;
                }
                pending = null;
            }
        }
        if (pending != null) {
            method.instructions.remove(pending);
        }
    }

    static void drop(MethodNode method) {
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (insn instanceof LineNumberNode) {
                method.instructions.remove(insn);
            }
        }
    }

    private static boolean mayThrow(AbstractInsnNode insn) {
        int opcode = insn.getOpcode();
        return (opcode >= GETSTATIC && opcode < IFNULL)
                || (opcode >= IALOAD && opcode <= SALOAD)
                || (opcode >= IASTORE && opcode <= SASTORE)
                || opcode == IDIV
                || opcode == LDIV
                || opcode == IREM
                || opcode == LREM
                || (insn instanceof LdcInsnNode load && !(load.cst instanceof String || load.cst instanceof Number));
    }
}
