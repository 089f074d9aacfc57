package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.V17;

import dev.phin.api.Options;
import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** An object may enter a slot before its constructor runs. That slot has to let go of it like any other. */
public class RawObjectTest {
    private static final String SELF = "dev/phin/it/hazards/RawObjectTest";

    private static WeakReference<Object> watched;

    public static void watch(Object object) {
        watched = new WeakReference<>(object);
    }

    public static boolean isGone() {
        System.gc();
        return watched.get() == null;
    }

    @Test
    void isLetGoOf() throws ReflectiveOperationException {
        byte[] optimized = Classes.optimize(
                constructsInTwoPlaces(), Options.builder().selfCheck(true).passes(List.of()));

        assertThat(Classes.load(optimized).getMethod("run", boolean.class).invoke(null, true))
                .isEqualTo(true);
    }

    private static byte[] constructsInTwoPlaces() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC, "Raw", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(Z)Z", null, null);
        Label other = new Label();
        Label join = new Label();
        code.visitTypeInsn(NEW, "java/lang/Object");
        code.visitVarInsn(ASTORE, 1);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFEQ, other);
        for (Label next : List.of(other, join)) {
            code.visitVarInsn(ALOAD, 1);
            code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
            code.visitJumpInsn(GOTO, join);
            code.visitLabel(next);
        }
        code.visitVarInsn(ALOAD, 1);
        code.visitMethodInsn(INVOKESTATIC, SELF, "watch", "(Ljava/lang/Object;)V", false);
        code.visitInsn(ACONST_NULL);
        code.visitVarInsn(ASTORE, 1);
        code.visitMethodInsn(INVOKESTATIC, SELF, "isGone", "()Z", false);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }
}
