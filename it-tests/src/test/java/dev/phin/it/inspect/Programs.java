package dev.phin.it.inspect;

import dev.phin.it.files.Run;
import dev.phin.pass.Pass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Inputs for the tests, made from IR text. */
final class Programs {
    static final Path EXAMPLES = Path.of(System.getProperty("examples.directory"));

    /** Legal in the name of a method, and harmful wherever it is not kept as text. */
    static final String HOSTILE_NAME = "q\"'&amp&#60\\N\033c\007\u202e\ud800";

    static final String HOSTILE_TEXT = "</script><!--<script><img src=x onerror=alert(1)>" + HOSTILE_NAME + "\n\0";

    private Programs() {}

    /** Writes the classes of the text under {@code folder/classes}. */
    static Path assemble(Path folder, String ir) throws IOException {
        Path classes = folder.resolve("classes");
        Run.phin("opt", Files.writeString(folder.resolve("program.ir"), ir), "-o", classes)
                .succeeds();
        return classes;
    }

    /** A class with hostile text in its name, a method, a variable, a string and a catch clause. */
    static byte[] hostile() {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(
                Opcodes.V17, Opcodes.ACC_PUBLIC, "<img src=x></script>" + HOSTILE_NAME, null, "java/lang/Object", null);
        MethodVisitor code = type.visitMethod(Opcodes.ACC_STATIC, HOSTILE_NAME, "(I)Ljava/lang/Object;", null, null);
        Label start = new Label();
        Label end = new Label();
        code.visitTryCatchBlock(start, end, end, "</script>" + HOSTILE_NAME);
        code.visitLabel(start);
        for (int i = 0; i < 30; i++) {
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Thread", "onSpinWait", "()V", false);
        }
        code.visitLdcInsn(HOSTILE_TEXT);
        code.visitInsn(Opcodes.ARETURN);
        code.visitLabel(end);
        code.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
        code.visitInsn(Opcodes.ARETURN);
        code.visitLocalVariable(HOSTILE_NAME, "I", null, start, end, 0);
        code.visitMaxs(0, 0);
        return type.toByteArray();
    }

    /** A directory that offers these passes, which are already on the class path, to {@code --pass-path}. */
    static Path passPath(Path folder, Class<?> pass) throws IOException {
        Path services = Files.createDirectories(folder.resolve("passes/META-INF/services"));
        Files.writeString(services.resolve(Pass.class.getName()), pass.getName());
        return folder.resolve("passes");
    }
}
