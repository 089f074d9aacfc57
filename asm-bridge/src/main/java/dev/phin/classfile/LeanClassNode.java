package dev.phin.classfile;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A tree whose frames cost what they list. ASM would copy all of a method's slots for each, however few are in use. */
final class LeanClassNode extends ClassNode {
    LeanClassNode() {
        super(Opcodes.ASM9);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        MethodNode method = new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, exceptions) {
            @Override
            public void visitFrame(int type, int numLocal, Object[] local, int numStack, Object[] stack) {
                super.visitFrame(
                        type, numLocal, Arrays.copyOf(local, numLocal), numStack, Arrays.copyOf(stack, numStack));
            }
        };
        methods.add(method);
        return method;
    }
}
