package dev.phin.verify;

import java.util.IdentityHashMap;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.JSRInlinerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Replaces {@code jsr} and {@code ret} with copies of each subroutine.
 *
 * <p>ASM's adapter takes every {@code ret} to return from the innermost subroutine, whatever address it reads, and
 * turns addresses into null. So the copy keeps markers with which inference proves that each return goes where the
 * original went, and that no address is used as an object.
 */
final class Subroutines {
    /** Stands before the jump that was a {@code ret}, and names its slot. No real instruction has this opcode. */
    static final int RETURN_CHECK = 254;

    private static final int CALL_MARK = 255;
    private static final int MEMORY_LIMIT = 64 << 20;
    private static final long OPERATION_LIMIT = 1_000_000_000L;

    private Subroutines() {}

    /** The type of a return address. */
    static final class Address {
        private final LabelNode target;

        Address(LabelNode target) {
            this.target = target;
        }

        @Override
        public String toString() {
            return "a return address";
        }
    }

    /** The null that stands for a return address. */
    static final class Call extends InsnNode {
        final Address address;

        Call(Address address) {
            super(Opcodes.ACONST_NULL);
            this.address = address;
        }
    }

    static boolean occurIn(Code code) {
        for (int i = 0; i < code.count; i++) {
            int opcode = code.insns[i].getOpcode();
            if (opcode == Opcodes.JSR || opcode == Opcodes.RET) {
                return true;
            }
        }
        return false;
    }

    /** A copy of the method without subroutines, and with markers. */
    static MethodNode inline(MethodNode method) {
        JSRInlinerAdapter copy = new JSRInlinerAdapter(null, method.access, method.name, method.desc, null, null);
        copy.setComputeLimits(MEMORY_LIMIT, OPERATION_LIMIT);
        Map<Label, Integer> lines = inheritedLines(method);
        method.accept(new MethodVisitor(Opcodes.ASM9, copy) {
            @Override
            public void visitLabel(Label label) {
                super.visitLabel(label);
                Integer line = lines.get(label);
                if (line != null) {
                    super.visitLineNumber(line, label);
                }
            }

            @Override
            public void visitJumpInsn(int opcode, Label label) {
                if (opcode == Opcodes.JSR) {
                    super.visitInsn(CALL_MARK);
                }
                super.visitJumpInsn(opcode, label);
            }

            @Override
            public void visitVarInsn(int opcode, int slot) {
                if (opcode == Opcodes.RET) {
                    super.visitVarInsn(RETURN_CHECK, slot);
                }
                super.visitVarInsn(opcode, slot);
            }

            @Override
            public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {}
        });
        for (AbstractInsnNode node : copy.instructions.toArray()) {
            if (node.getOpcode() == CALL_MARK) { // followed by aconst_null, goto and the label to return to
                AbstractInsnNode address = node.getNext();
                copy.instructions.set(address, new Call(new Address((LabelNode)
                        address.getNext().getNext())));
                copy.instructions.remove(node);
            }
        }
        return copy;
    }

    /** The labels whose line comes from the code ahead of them. In a copy, other code may stand there. */
    private static Map<Label, Integer> inheritedLines(MethodNode method) {
        IdentityHashMap<Label, Integer> lines = new IdentityHashMap<>();
        LineNumberNode current = null;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LabelNode label && current != null) {
                lines.put(label.getLabel(), current.line);
            } else if (node instanceof LineNumberNode entry) {
                current = entry;
                lines.remove(entry.start.getLabel());
            }
        }
        return lines;
    }

    static void checkReturn(Code code, VarInsnNode marker, State state) {
        code.require(
                marker.getNext() instanceof JumpInsnNode jump
                        && state.local(marker.var) instanceof Address address
                        && code.at(address.target) == code.at(jump.label),
                "does not return to the innermost subroutine's caller");
    }
}
