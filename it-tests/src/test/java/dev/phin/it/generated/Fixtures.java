package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LMUL;
import static org.objectweb.asm.Opcodes.LRETURN;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V1_6;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** The members that every generated class has: its fields, and the probe's way to them. */
final class Fixtures {
    /** The methods that are written here, which no test counts or optimizes. */
    static final Set<String> METHODS = Set.of("<init>()V", "state()J", "stir()V");

    private Fixtures() {}

    /** A writer that computes frames, if the version has any. */
    static ClassWriter writer(int version) {
        return new ClassWriter(version < V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String a, String b) {
                return a.startsWith("sample/") || b.startsWith("sample/")
                        ? "java/lang/Object"
                        : super.getCommonSuperClass(a, b);
            }

            @Override
            protected ClassLoader getClassLoader() {
                return Sample.class.getClassLoader();
            }
        };
    }

    static ClassWriter startClass(int version) {
        ClassWriter writer = writer(version);
        writer.visit(version, ACC_PUBLIC | ACC_SUPER, Names.SAMPLE, null, Names.HOST, null);
        writer.visitSource("Sample.java", null);
        List<Places.Field> fields = new ArrayList<>(Places.FIELDS);
        fields.removeIf(field -> field.access() < 0);
        fields.add(new Places.Field(Kind.SELF, Names.SAMPLE, "fixed", "I", ACC_FINAL));
        for (Places.Field field : fields) {
            writer.visitField(field.access(), field.name(), field.descriptor(), null, null);
        }
        writer.visitField(ACC_STATIC, "instance", Kind.SELF.type.getDescriptor(), null, null);
        constructor(writer, fields);
        state(writer, fields);
        stir(writer);
        return writer;
    }

    /** It resets the static fields too, so that no run depends on an earlier one. */
    private static void constructor(ClassWriter writer, List<Places.Field> fields) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, Names.HOST, "<init>", "()V", false);
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(PUTSTATIC, Names.SAMPLE, "instance", Kind.SELF.type.getDescriptor());
        for (Places.Field field : fields) {
            if (field.receiver() == null) {
                code.visitLdcInsn(field.kind().isNumber() ? Constants.number(field.kind(), new Dice(1), 0) : "BB");
                code.visitFieldInsn(PUTSTATIC, Names.SAMPLE, field.name(), field.descriptor());
            }
        }
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    private static void state(ClassWriter writer, List<Places.Field> fields) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "state", "()J", null, null);
        code.visitInsn(LCONST_0);
        for (Places.Field field : fields) {
            code.visitLdcInsn(31L);
            code.visitInsn(LMUL);
            if (field.receiver() != null) {
                code.visitVarInsn(ALOAD, 0);
            }
            code.visitFieldInsn(
                    field.receiver() == null ? GETSTATIC : GETFIELD, Names.SAMPLE, field.name(), field.descriptor());
            if (field.kind() == Kind.INT) {
                code.visitInsn(I2L);
            } else if (field.kind() == Kind.DOUBLE) {
                code.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "doubleToLongBits", "(D)J", false);
            } else if (field.kind() != Kind.LONG) {
                code.visitMethodInsn(INVOKESTATIC, Names.WORLD, "shallow", "(Ljava/lang/Object;)J", false);
            }
            code.visitInsn(LADD);
        }
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
    }

    private static void stir(ClassWriter writer) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "stir", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETSTATIC, Names.SAMPLE, "si", "I");
        code.visitInsn(ICONST_1);
        code.visitInsn(IADD);
        code.visitInsn(DUP);
        code.visitFieldInsn(PUTSTATIC, Names.SAMPLE, "si", "I");
        code.visitFieldInsn(PUTFIELD, Names.SAMPLE, "i", "I");
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }
}
