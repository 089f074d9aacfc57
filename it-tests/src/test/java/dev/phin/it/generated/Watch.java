package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.CALOAD;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.IDIV;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.LDC;
import static org.objectweb.asm.Opcodes.LDIV;
import static org.objectweb.asm.Opcodes.LREM;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Makes a class tell the probe what another thread or a debugger could see of it. */
final class Watch {
    /** The probe's methods at which the debugger stops. */
    private static final Set<String> STOPS = Set.of("see", "call", "test", "mix");

    private Watch() {}

    /** Reports each access to a field, and with each value that is shown to the probe, the variables in scope. */
    static byte[] instrument(byte[] bytes, boolean withVariables) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
        for (MethodNode method : node.methods) {
            if (!Fixtures.METHODS.contains(method.name + method.desc)) {
                instrument(method, withVariables);
            }
        }
        ClassWriter writer = Fixtures.writer(node.version);
        node.accept(writer);
        return writer.toByteArray();
    }

    private static void instrument(MethodNode method, boolean withVariables) {
        narrowHandlers(method);
        Set<LocalVariableNode> inScope = new LinkedHashSet<>();
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            MethodNode report = new MethodNode();
            if (insn instanceof LabelNode && withVariables) {
                method.localVariables.stream()
                        .filter(variable -> variable.start.equals(insn))
                        .forEach(inScope::add);
                inScope.removeIf(variable -> variable.end.equals(insn));
            } else if (insn instanceof FieldInsnNode field) {
                report.visitLdcInsn(field.name);
                boolean reads = insn.getOpcode() == GETFIELD || insn.getOpcode() == GETSTATIC;
                report.visitMethodInsn(
                        INVOKESTATIC, Names.PROBE, reads ? "read" : "wrote", "(Ljava/lang/String;)V", false);
                method.instructions.insert(insn, report.instructions);
            } else if (insn instanceof MethodInsnNode call && STOPS.contains(call.name)) {
                for (LocalVariableNode variable : inScope) {
                    if (!variable.name.equals("this")) {
                        show(variable, report);
                    }
                }
                method.instructions.insertBefore(insn, report.instructions);
            }
        }
    }

    /** A handler's variables need to be assigned only where something can throw, but the verifier looks everywhere. */
    private static void narrowHandlers(MethodNode method) {
        List<TryCatchBlockNode> narrow = new ArrayList<>();
        for (TryCatchBlockNode wide : method.tryCatchBlocks) {
            for (AbstractInsnNode insn = wide.start; !insn.equals(wide.end); insn = insn.getNext()) {
                if (canThrow(insn.getOpcode())) {
                    TryCatchBlockNode one =
                            new TryCatchBlockNode(new LabelNode(), new LabelNode(), wide.handler, wide.type);
                    AbstractInsnNode first = insn;
                    if (insn.getOpcode() == CALOAD) { // the interpreter may throw at an iload ahead of it
                        do {
                            first = first.getPrevious();
                        } while (first.getOpcode() < 0);
                    }
                    method.instructions.insertBefore(first.getOpcode() == ILOAD ? first : insn, one.start);
                    method.instructions.insert(insn, one.end);
                    narrow.add(one);
                }
            }
        }
        method.tryCatchBlocks = narrow;
        DeadRanges.drop(method);
    }

    private static boolean canThrow(int opcode) {
        return (opcode >= GETSTATIC && opcode <= MULTIANEWARRAY)
                || (opcode >= IALOAD && opcode <= SALOAD)
                || (opcode >= IASTORE && opcode <= SASTORE)
                || List.of(LDC, IDIV, LDIV, IREM, LREM).contains(opcode);
    }

    private static void show(LocalVariableNode variable, MethodVisitor code) {
        Kind kind = Kind.of(Type.getType(variable.desc));
        code.visitLdcInsn(variable.name);
        code.visitVarInsn(kind.opcode(ILOAD), variable.index);
        code.visitMethodInsn(
                INVOKESTATIC, Names.PROBE, "variable", "(Ljava/lang/String;" + kind.erased() + ")V", false);
    }
}
