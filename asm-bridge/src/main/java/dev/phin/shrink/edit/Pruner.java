package dev.phin.shrink.edit;

import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Takes from a class the members that go, and its mentions of classes that do. */
final class Pruner implements Opcodes {
    private static final String UID = "serialVersionUID";

    private Pruner() {}

    static boolean losesMembers(ProgramClass type) {
        return type.members.values().stream().anyMatch(member -> !member.isKept());
    }

    static boolean changes(ProgramClass type, Program program) {
        return losesMembers(type)
                || type.members.values().stream().anyMatch(Pruner::isStub)
                || type.mentions.stream().anyMatch(program::isRemoved);
    }

    private static boolean isStub(ProgramMember member) {
        return member.codeSize > 0 && !member.isReached;
    }

    static void prune(ClassNode node, ProgramClass type, Program program) {
        node.innerClasses.removeIf(inner ->
                program.isRemoved(inner.name) || (inner.outerName != null && program.isRemoved(inner.outerName)));
        if (node.nestMembers != null) {
            node.nestMembers.removeIf(program::isRemoved);
        }
        if (node.permittedSubclasses != null) {
            node.permittedSubclasses.removeIf(program::isRemoved);
        }
        node.fields.removeIf(field -> !type.member(field.name, field.desc).isKept());
        // One that is inlined goes later, once its code has moved.
        node.methods.removeIf(method -> type.member(method.name, method.desc).reason == null);
        for (MethodNode method : node.methods) {
            if (method.instructions.size() > 0 && isStub(type.member(method.name, method.desc))) {
                stub(method);
            }
        }
    }

    /** Nothing should run it. If something does, the stack trace names it. */
    private static void stub(MethodNode method) {
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.localVariables = null;
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
        method.visitTypeInsn(NEW, "java/lang/Error");
        method.visitInsn(DUP);
        method.visitLdcInsn("Phin removed this code; see --keep");
        method.visitMethodInsn(INVOKESPECIAL, "java/lang/Error", "<init>", "(Ljava/lang/String;)V", false);
        method.visitInsn(ATHROW);
        method.maxStack = 3;
    }

    /** The default {@code serialVersionUID} hashes the members, so it has to be written down before any changes. */
    static @Nullable FieldNode defaultUid(ClassReader original, ProgramClass type) {
        if (type.is(ACC_INTERFACE | ACC_ENUM | ACC_RECORD)
                || type.members.containsKey(UID + ":J")
                || type.ancestors().stream()
                        .noneMatch(it -> it.name.equals("java/io/Serializable") || it.versions.isEmpty())) {
            return null;
        }
        ClassNode node = new ClassNode();
        original.accept(new SerialVersionUIDAdder(node), ClassReader.SKIP_CODE);
        return node.fields.stream()
                .filter(field -> field.name.equals(UID) && field.value instanceof Long)
                .map(field -> new FieldNode(
                        ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC, UID, "J", null, field.value))
                .findFirst()
                .orElse(null);
    }
}
