package dev.phin.it.splitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.api.MethodSplitter;
import dev.phin.engine.UnsplittableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

class MethodSplitterTest {
    @ParameterizedTest
    @CsvSource({
        // shape, parts of about 60 bytes, variables, class version
        "STRAIGHT, 1500, 12, 61",
        "STRAIGHT, 600, 500, 61",
        "LOOP, 1500, 2, 49",
        "LOOP, 700, 400, 61",
        "INTERPRETER, 5000, 3, 61",
        "INTERPRETER, 400, 140, 50",
        "GUARDED_INTERPRETER, 1200, 12, 61",
        "LOCKED_INTERPRETER, 1200, 12, 61",
        "STATE_MACHINE, 1200, 12, 61",
        "STATE_MACHINE, 200, 120, 45",
        "IF_CHAIN, 1500, 12, 61",
        "LOOP_NEST, 1200, 40, 61"
    })
    void everyShapeComesOutInPiecesThatHotSpotCompiles(Shape.Kind kind, int parts, int variables, int version)
            throws Exception {
        Shape shape = new Shape(kind, parts, variables);

        byte[] bytes = write(0, out -> shape.generate(out, "Generated", version));

        assertThat(sizes(bytes)).hasSizeGreaterThan(2).allMatch(size -> size <= 8000);
        assertThat(define(bytes).getMethod("run", int.class).invoke(null, 200)).isEqualTo(shape.expected(200));
    }

    @Test
    void waysOutOfALoopDoNotEachCopyItsVariables() throws Exception {
        Shape shape = new Shape(Shape.Kind.LOOP_WITH_BREAKS, 400, 200);

        byte[] bytes = write(0, out -> shape.generate(out, "Generated", Opcodes.V17));

        assertThat(sizes(bytes)).allMatch(size -> size <= 8000);
        assertThat(sizes(bytes).stream().mapToInt(size -> size).sum()).isLessThan(60_000);
        Class<?> generated = define(bytes);
        for (int rounds = 0; rounds < 50; rounds++) {
            assertThat(generated.getMethod("run", int.class).invoke(null, rounds))
                    .isEqualTo(shape.expected(rounds));
        }
    }

    @Test
    void casesAreOneCallAwayFromTheirSwitch() {
        Shape shape = new Shape(Shape.Kind.INTERPRETER, 950, 1);
        ClassNode split = new ClassNode();

        new ClassReader(write(0, out -> shape.generate(out, "Generated", Opcodes.V17))).accept(split, 0);

        assertThat(split.methods)
                .hasSizeGreaterThan(10)
                .filteredOn(method -> Arrays.stream(method.instructions.toArray())
                        .anyMatch(insn -> insn instanceof MethodInsnNode call && call.name.contains("$phin$")))
                .extracting(method -> method.name)
                .containsExactly("run");
    }

    @Test
    void aLargeTableMovesInRangesSoThatFewCasesTakeTwoSwitches() throws Exception {
        Shape shape = new Shape(Shape.Kind.INTERPRETER, 450, 1);
        ClassNode split = new ClassNode();

        byte[] bytes = write(0, out -> shape.generate(out, "Generated", Opcodes.V17));

        new ClassReader(bytes).accept(split, 0);
        assertThat(split.methods.stream()
                        .flatMap(method -> Arrays.stream(method.instructions.toArray()))
                        .mapToInt(insn -> insn instanceof TableSwitchInsnNode table ? table.labels.size() : 0)
                        .sum())
                .isBetween(440, 550);
        assertThat(define(bytes).getMethod("run", int.class).invoke(null, 2000)).isEqualTo(shape.expected(2000));
    }

    @Test
    void aMegabyteOfCodeIsSplit() throws Exception {
        Shape shape = new Shape(Shape.Kind.INTERPRETER, 18_000, 6);

        byte[] bytes = write(ClassWriter.COMPUTE_FRAMES, out -> shape.generate(out, "Generated", Opcodes.V17));

        assertThat(sizes(bytes)).allMatch(size -> size <= 8000);
        assertThat(sizes(bytes).stream().mapToInt(size -> size).sum()).isGreaterThan(1_000_000);
        assertThat(define(bytes).getMethod("run", int.class).invoke(null, 20_000))
                .isEqualTo(shape.expected(20_000));
    }

    @Test
    void dispatchWithOneResultAllocatesNothing() {
        byte[] bytes =
                write(0, out -> new Shape(Shape.Kind.INTERPRETER, 900, 1).generate(out, "Generated", Opcodes.V17));

        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        assertThat(node.methods).hasSizeGreaterThan(5);
        for (MethodNode method : node.methods) {
            assertThat(method.instructions).noneMatch(insn -> insn.getOpcode() == Opcodes.NEWARRAY);
        }
    }

    @Test
    void framesInTheInputDoNoHarm() throws Exception {
        Shape shape = new Shape(Shape.Kind.GUARDED_INTERPRETER, 300, 4);
        ClassWriter framed = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        shape.generate(framed, "Generated", Opcodes.V17);

        byte[] bytes = write(0, out -> new ClassReader(framed.toByteArray()).accept(out, 0));

        assertThat(sizes(bytes)).allMatch(size -> size <= 8000);
        assertThat(define(bytes).getMethod("run", int.class).invoke(null, 500)).isEqualTo(shape.expected(500));
    }

    @Test
    void aSmallMethodPassesThroughUntouched() {
        Shape shape = new Shape(Shape.Kind.INTERPRETER, 20, 4);
        ClassWriter plain = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        shape.generate(plain, "Generated", Opcodes.V17);

        assertThat(write(ClassWriter.COMPUTE_FRAMES, out -> shape.generate(out, "Generated", Opcodes.V17)))
                .isEqualTo(plain.toByteArray());
    }

    @Test
    void aGiantInitializerKeepsItsFinalStores() throws Exception {
        byte[] bytes = write(0, out -> initializer(out, Opcodes.V17, 200, 600));

        Class<?> type = define(bytes);
        assertThat(sizes(bytes)).allMatch(size -> size <= 8000);
        assertThat((int[]) type.getField("f199").get(null))
                .hasSize(600)
                .startsWith(199, 200)
                .endsWith(798);
    }

    @Test
    void finalStoresMoveInAnOldClass() throws Exception {
        byte[] bytes = write(0, out -> initializer(out, Opcodes.V1_8, 14_000, 0));

        assertThat((int[]) define(bytes).getField("f13999").get(null)).isEmpty();
    }

    @Test
    void theErrorSaysWhatCannotMove() {
        assertThatThrownBy(() -> write(0, out -> initializer(out, Opcodes.V17, 14_000, 0)))
                .isInstanceOf(UnsplittableException.class)
                .hasMessageContainingAll("Generated.<clinit>()V", "bytes cannot move", "stores to final fields");
    }

    @Test
    void valuesOfClassesThatDoNotExistYetCross() {
        byte[] bytes = write(0, out -> {
            out.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
            MethodVisitor code = out.visitMethod(Opcodes.ACC_STATIC, "run", "()V", null, null);
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "Later", "make", "()LLater;", false);
            for (int i = 0; i < 30_000; i++) {
                code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "Later", "next", "()LLater;", false);
            }
            code.visitInsn(Opcodes.RETURN);
            out.visitEnd();
        });

        assertThat(sizes(bytes)).allMatch(size -> size <= 8000);
    }

    @Test
    void aMethodThatGetsNoFramesIsAnError() {
        assertThatThrownBy(() -> write(ClassWriter.COMPUTE_MAXS, MethodSplitterTest::mergeOfMissingClasses))
                .isInstanceOf(UnsplittableException.class)
                .hasMessageContainingAll("Generated.run(I)V", "lacks frames");
    }

    @Test
    void aWriterThatComputesFramesGetsThatMethodWhole() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String one, String other) {
                return "Base";
            }
        };

        mergeOfMissingClasses(new MethodSplitter(writer));

        assertThat(sizes(writer.toByteArray())).singleElement().matches(size -> size > 8000);
    }

    private static void mergeOfMissingClasses(ClassVisitor out) {
        out.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
        MethodVisitor code = out.visitMethod(Opcodes.ACC_STATIC, "run", "(I)V", null, null);
        Label join = new Label();
        code.visitFieldInsn(Opcodes.GETSTATIC, "Left", "one", "LLeft;");
        code.visitVarInsn(Opcodes.ILOAD, 0);
        code.visitJumpInsn(Opcodes.IFEQ, join);
        code.visitFieldInsn(Opcodes.GETFIELD, "Left", "other", "LRight;");
        code.visitLabel(join);
        code.visitInsn(Opcodes.DUP);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "Base", "first", "()V", false);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "Root", "second", "()V", false);
        for (int i = 0; i < 3000; i++) {
            code.visitIincInsn(0, 1);
        }
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
        out.visitEnd();
    }

    /** Fills final fields with arrays. */
    private static void initializer(ClassVisitor out, int version, int fields, int length) {
        out.visit(version, Opcodes.ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
        MethodVisitor code = out.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
        for (int field = 0; field < fields; field++) {
            out.visitField(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL, "f" + field, "[I", null, null);
            code.visitIntInsn(Opcodes.SIPUSH, length);
            code.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_INT);
            for (int i = 0; i < length; i++) {
                code.visitInsn(Opcodes.DUP);
                code.visitIntInsn(Opcodes.SIPUSH, i);
                code.visitIntInsn(Opcodes.SIPUSH, field + i);
                code.visitInsn(Opcodes.IASTORE);
            }
            code.visitFieldInsn(Opcodes.PUTSTATIC, "Generated", "f" + field, "[I");
        }
        code.visitInsn(Opcodes.RETURN);
        out.visitEnd();
    }

    static byte[] write(int flags, Consumer<ClassVisitor> generator) {
        ClassWriter writer = new ClassWriter(flags);
        generator.accept(new MethodSplitter(writer));
        return writer.toByteArray();
    }

    private static List<Integer> sizes(byte[] bytes) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        List<Integer> sizes = new ArrayList<>();
        for (MethodNode method : node.methods) {
            CodeSizeEvaluator size = new CodeSizeEvaluator(null);
            method.accept(size);
            sizes.add(size.getMinSize());
        }
        return sizes;
    }

    private static Class<?> define(byte[] bytes) {
        return new ClassLoader() {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
    }
}
