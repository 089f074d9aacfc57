package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.SIPUSH;
import static org.objectweb.asm.Opcodes.V17;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Report;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A class at the limits of its format has no room for helpers. That is no error, and the class stays valid. */
class FullClassTest {
    private static final int LIMIT = 65_535;
    private static final String FULL_POOL = "the constant pool of its class is full";

    @Test
    void withAFullPoolOnlyTheMethodThatNeedsHelpersStays() throws Throwable {
        assertOnlyOneStays(optimize(withFullPool(start("large")), "large"), FULL_POOL);
    }

    @Test
    void withAFullPoolNoConstantIsFolded() throws Throwable {
        ClassWriter writer = start("large");
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "folded", "()I", null, null);
        code.visitIntInsn(SIPUSH, 1000);
        for (int i = 0; i < 2; i++) {
            code.visitIntInsn(SIPUSH, 1000);
            code.visitInsn(IMUL);
        }
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);

        Report report = optimize(withFullPool(writer), "large");

        assertThat(report.methods())
                .hasSize(3)
                .allMatch(method -> method.result().detail().equals(FULL_POOL));
    }

    @Test
    void withAllTheMethodsThatItCanHave() throws Throwable {
        ClassWriter writer = start("large");
        for (int i = 2; i < LIMIT; i++) {
            writer.visitMethod(ACC_STATIC | ACC_NATIVE, "m" + i / 64, "(" + "I".repeat(i % 64) + ")V", null, null);
        }

        assertOnlyOneStays(optimize(writer.toByteArray(), "large"), "its class has no room for more methods");
    }

    @Test
    void theLongestNameLeavesRoomForAHelpersNumber() throws Throwable {
        String name = "m".repeat(LIMIT);

        assertThat(optimize(start(name).toByteArray(), name).count(Outcome.SPLIT))
                .isOne();
    }

    private static void assertOnlyOneStays(Report report, String reason) {
        assertThat(report.count(Outcome.REWRITTEN)).isOne();
        assertThat(report.methods())
                .extracting(Report.Method::result)
                .extracting(MethodResult::outcome, MethodResult::detail, MethodResult::helpers)
                .containsExactly(tuple(Outcome.UNSUPPORTED, reason, List.of()));
    }

    /** Requires that the large method still gives the same result. */
    private static Report optimize(byte[] bytes, String large) throws Throwable {
        Optimizer.OptimizedClass result =
                new Optimizer(Options.builder().selfCheck(true).splitLimit(100).build()).optimize(bytes);
        assertThat(call(result.bytes(), large)).isEqualTo(call(bytes, large));
        return result.report();
    }

    private static int call(byte[] bytes, String name) throws Throwable {
        return (int) MethodHandles.publicLookup()
                .findStatic(Classes.load(bytes), name, MethodType.methodType(int.class, int.class))
                .invoke(7);
    }

    private static byte[] withFullPool(ClassWriter writer) {
        writer.newUTF8("Code");
        int text = 0;
        while (writer.newUTF8("text" + text) < LIMIT - 1) {
            text++;
        }
        return writer.toByteArray();
    }

    /** A class with a method to split and one to shorten. */
    private static ClassWriter start(String large) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Full", null, "java/lang/Object", null);
        addMethod(writer, large, 40);
        addMethod(writer, "small", 2);
        return writer;
    }

    private static void addMethod(ClassWriter writer, String name, int steps) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, name, "(I)I", null, null);
        for (int i = 0; i < steps; i++) {
            code.visitVarInsn(ILOAD, 0);
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "reverse", "(I)I", false);
            code.visitIntInsn(SIPUSH, 1000 + i);
            code.visitInsn(IADD);
            code.visitVarInsn(ISTORE, 0);
        }
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
    }
}
