package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_STRICT;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V11;
import static org.objectweb.asm.Opcodes.V1_3;
import static org.objectweb.asm.Opcodes.V1_7;
import static org.objectweb.asm.Opcodes.V1_8;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;

/** Rules that only older class files have. */
class OldClassesTest {
    private static final Options.Builder SPLITTING =
            Options.builder().selfCheck(true).splitLimit(30);

    @Test
    void anInterfaceTakesHelpersOnlyFromVersion52() throws ClassNotFoundException {
        assertThat(Classes.load(Classes.optimize(withLoopingInitializer(V1_8), SPLITTING))
                        .getDeclaredMethods())
                .hasSizeGreaterThan(1);
        assertThat(Classes.load(Classes.optimize(withLoopingInitializer(V1_7), SPLITTING))
                        .getDeclaredMethods())
                .hasSize(1);
    }

    @Test
    void helpersOfAStrictMethodAreStrict() throws IOException {
        ClassNode node = Classes.read(Build.ORIGINAL.bytes("Carriers"));
        node.version = V11;
        Classes.method(node, "recursive").access |= ACC_STRICT;

        assertThat(Classes.read(Classes.optimize(Classes.write(node, 0), SPLITTING)).methods)
                .filteredOn(method -> method.name.startsWith("recursive$phin$"))
                .isNotEmpty()
                .allMatch(helper -> (helper.access & ACC_STRICT) != 0);
    }

    /** Older Groovy does that. The field is then no constant, and the store may move to a helper. */
    @Test
    void aStaticFinalMayBeWrittenOutsideTheInitializer() throws IOException, ReflectiveOperationException {
        ClassNode node = Classes.read(Build.ORIGINAL.bytes("Swapped"));
        node.version = V1_8;
        node.fields.forEach(field -> field.access |= ACC_FINAL);
        node.fields.getFirst().value = 1;
        byte[] original = Classes.write(node, 0);
        Object expected = Classes.load(original).getMethod("run").invoke(null);

        for (Build build : Build.optimized()) {
            byte[] optimized = new Optimizer(build.options).optimize(original).bytes();
            assertThat(optimized).as(build.name()).isNotEqualTo(original);
            assertThat(Classes.load(optimized).getMethod("run").invoke(null))
                    .as(build.name())
                    .isEqualTo(expected);
        }
    }

    /** A preverifier writes them, and a small device trusts no method without. */
    @Test
    void framesForJavaMeAreWrittenAnew() throws IOException, ReflectiveOperationException {
        ClassNode node = new ClassNode();
        new ClassReader(withLoopingInitializer(V1_8)).accept(node, ClassReader.EXPAND_FRAMES);
        node.version = V1_3;
        node.access = ACC_PUBLIC | ACC_ABSTRACT;

        byte[] optimized = Classes.optimize(Classes.write(node, 0), SPLITTING);

        assertThat(Classes.load(optimized).getDeclaredMethods()).hasSizeGreaterThan(1);
        assertThat(new String(optimized, StandardCharsets.ISO_8859_1))
                .contains("StackMap")
                .doesNotContain("StackMapTable");
        assertThat(Classes.read(optimized).methods)
                .filteredOn(method -> Classes.instructions(method).anyMatch(JumpInsnNode.class::isInstance))
                .isNotEmpty()
                .allMatch(method -> Arrays.stream(method.instructions.toArray()).anyMatch(FrameNode.class::isInstance));
    }

    private static byte[] withLoopingInitializer(int version) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(version, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, "Old", null, "java/lang/Object", null);
        writer.visitMethod(ACC_PUBLIC | ACC_ABSTRACT, "run", "()V", null, null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
        Label again = new Label();
        code.visitLabel(again);
        for (int i = 0; i < 20; i++) {
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "yield", "()V", false);
        }
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "interrupted", "()Z", false);
        code.visitJumpInsn(IFNE, again);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }
}
