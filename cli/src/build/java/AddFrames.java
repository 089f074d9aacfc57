import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * Gives the classes of a jar that have no frames version 52 and frames. ASM and picocli are compiled for Java 5, and the
 * JVM keeps such classes out of its ahead-of-time cache, so every run would load and verify them anew.
 */
final class AddFrames {
    private AddFrames() {}

    static void main(String[] args) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
                Stream<Path> files = Files.walk(jar.getPath("/"))) {
            for (Path file :
                    files.filter(it -> it.toString().endsWith(".class")).toList()) {
                addFrames(file);
            }
        }
    }

    private static void addFrames(Path file) throws IOException {
        ClassReader reader = new ClassReader(Files.readAllBytes(file));
        if (reader.readUnsignedShort(6) < Opcodes.V1_6) {
            ClassNode node = new ClassNode();
            reader.accept(node, 0);
            node.version = Opcodes.V1_8;
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
            node.accept(writer);
            FileTime time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.write(file, writer.toByteArray()), time);
        }
    }
}
