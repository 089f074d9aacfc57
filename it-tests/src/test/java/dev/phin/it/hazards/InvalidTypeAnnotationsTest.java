package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.V1_8;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.engine.Outcome;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Some releases of javac wrote type annotations that point nowhere. The JVM ignores them, so such classes are in use. */
class InvalidTypeAnnotationsTest {
    @ParameterizedTest
    @CsvSource({
        "a cast past the code's end,             true,  47 0100 00",
        "a cast at the offset -1,                true,  47 ffff 00",
        "a cast inside an instruction,           true,  47 0002 00",
        "a cast at a load,                       true,  47 0000 00",
        "a new at a cast,                        true,  44 0001",
        "a handler that is not there,            true,  42 0003",
        "a handler at the index -1,              true,  42 ffff",
        "a variable past the code's end,         true,  40 0001 0005 0100 0001",
        "a variable inside an instruction,       true,  40 0001 0002 0001 0001",
        "a variable beyond the last slot,        true,  40 0001 0005 0002 0009",
        "a variable without a range,             true,  40 0000",
        "a variable with a range of -1,          true,  40 0001 ffff ffff ffff",
        "a supertype in code,                    true,  10 ffff",
        "a field in code,                        true,  13",
        "no known target,                        true,  ff",
        "a supertype on a method,                false, 10 ffff",
        "a cast on a method,                     false, 47 0001 00",
        "a variable on a method,                 false, 40 0001 0005 0002 0001",
        "a parameter that the method lacks,      false, 16 05"
    })
    void leaveAClassThatWorks(String flaw, boolean inCode, String target) throws ReflectiveOperationException {
        byte[] original = annotated(inCode, HexFormat.of().parseHex(target.replace(" ", "")));
        assertThat(run(original)).isEqualTo("text");

        Optimizer.OptimizedClass result =
                new Optimizer(Options.builder().selfCheck(true).build()).optimize(original);

        assertThat(run(result.bytes())).as(flaw).isEqualTo("text");
        assertThat(result.report().problems()).as(flaw).isEmpty();
        assertThat(result.report().count(Outcome.REWRITTEN)).as(flaw).isOne();
    }

    private static Object run(byte[] bytes) throws ReflectiveOperationException {
        return Classes.load(bytes).getMethod("cast", Object.class).invoke(null, "text");
    }

    private static byte[] annotated(boolean inCode, byte[] target) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_8, ACC_PUBLIC, "Flawed", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(
                ACC_PUBLIC | ACC_STATIC, "cast", "(Ljava/lang/Object;)Ljava/lang/String;", null, null);
        code.visitAttribute(new Attribute("RuntimeVisibleTypeAnnotations") {
            @Override
            public boolean isCodeAttribute() {
                return inCode;
            }

            @Override
            protected ByteVector write(ClassWriter pool, byte[] bytes, int length, int maxStack, int maxLocals) {
                return new ByteVector()
                        .putShort(1)
                        .putByteArray(target, 0, target.length)
                        .putByte(0)
                        .putShort(pool.newUTF8("LMark;"))
                        .putShort(0);
            }
        });
        code.visitVarInsn(ALOAD, 0);
        code.visitTypeInsn(CHECKCAST, "java/lang/String");
        code.visitVarInsn(ASTORE, 1);
        code.visitVarInsn(ALOAD, 1);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }
}
