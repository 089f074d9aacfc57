package dev.phin.it.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Small classes that Phin is sure to shrink, and archives to hold them. */
final class Samples {
    static final String MANIFEST = "META-INF/MANIFEST.MF";

    private Samples() {}

    /** A class whose {@code main} prints the text. */
    static byte[] printer(String name, String text) {
        return type(
                name,
                type -> method(type, "main", "([Ljava/lang/String;)V", code -> {
                    for (int i = 0; i < 50; i++) {
                        code.visitInsn(Opcodes.NOP);
                    }
                    code.visitFieldInsn(Opcodes.GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;");
                    code.visitLdcInsn(text);
                    code.visitMethodInsn(
                            Opcodes.INVOKEVIRTUAL, "java/io/PrintStream", "print", "(Ljava/lang/String;)V", false);
                }));
    }

    /** A class with one method of exactly this many bytes, nearly all of them calls. */
    static byte[] large(String name, String method, int size) {
        return type(
                name,
                type -> method(type, method, "()V", code -> {
                    for (int i = 0; i < (size - 1) / 3; i++) {
                        code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Thread", "onSpinWait", "()V", false);
                    }
                    for (int i = 0; i < (size - 1) % 3; i++) {
                        code.visitInsn(Opcodes.NOP);
                    }
                }));
    }

    private static byte[] type(String name, Consumer<ClassWriter> members) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_SUPER, name, null, "java/lang/Object", null);
        members.accept(type);
        return type.toByteArray();
    }

    private static void method(ClassWriter type, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = type.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, name, descriptor, null, null);
        body.accept(code);
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
    }

    /** A jar that prints "hello" when it is started. */
    static Jar app() throws IOException {
        return new Jar().manifest("Main-Class: a.Main").printer("", "a/Main", "hello");
    }

    /** The entry that a JVM would use. */
    static byte[] entry(Path jar, String name) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.getInputStream(zip.getEntry(name)).readAllBytes();
        }
    }

    /** Reads through the local headers, and checks sizes and checksums on the way. */
    static byte[] entry(byte[] jar, String name) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(jar))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (entry.getName().equals(name)) {
                    return zip.readAllBytes();
                }
            }
        }
        throw new AssertionError("no entry " + name);
    }

    static List<String> names(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return Collections.list(zip.entries()).stream()
                    .map(ZipEntry::getName)
                    .toList();
        }
    }

    /** Every file and directory below the root, hidden ones too. */
    static List<String> tree(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.skip(1)
                    .map(path -> root.relativize(path).toString().replace('\\', '/'))
                    .sorted()
                    .toList();
        }
    }

    static Path write(Path file, byte[] bytes) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.write(file, bytes);
    }

    static final class Jar {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        final ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes);

        Jar manifest(String... lines) throws IOException {
            List<String> all = new ArrayList<>(List.of("Manifest-Version: 1.0"));
            all.addAll(List.of(lines));
            return add(MANIFEST, (String.join("\r\n", all) + "\r\n\r\n").getBytes(UTF_8));
        }

        Jar printer(String root, String name, String text) throws IOException {
            return add(root + name + ".class", Samples.printer(name, text));
        }

        Jar add(String name, byte[] content) throws IOException {
            return add(name, content, entry -> {});
        }

        Jar stored(String name, byte[] content) throws IOException {
            CRC32 crc = new CRC32();
            crc.update(content);
            return add(name, content, entry -> {
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(content.length);
                entry.setCrc(crc.getValue());
            });
        }

        Jar add(String name, byte[] content, Consumer<ZipArchiveEntry> details) throws IOException {
            ZipArchiveEntry entry = new ZipArchiveEntry(name);
            entry.setTime(1_600_000_000_000L);
            details.accept(entry);
            zip.putArchiveEntry(entry);
            zip.write(content);
            zip.closeArchiveEntry();
            return this;
        }

        byte[] bytes() throws IOException {
            zip.close();
            return bytes.toByteArray();
        }

        Path write(Path file) throws IOException {
            return Samples.write(file, bytes());
        }
    }
}
