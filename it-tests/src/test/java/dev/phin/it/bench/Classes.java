package dev.phin.it.bench;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The classes in a class file, or in a jar and the jars within it. */
final class Classes {
    private Classes() {}

    /** Leaves out {@code META-INF/versions}, which ProGuard cannot take. */
    static void forEach(Path file, Consumer<byte[]> action) throws IOException {
        forEach(file.toString(), Files.readAllBytes(file), action);
    }

    private static void forEach(String name, byte[] bytes, Consumer<byte[]> action) throws IOException {
        if (name.endsWith(".class") && !name.startsWith("META-INF/versions/")) {
            action.accept(bytes);
        } else if (name.endsWith(".jar")) {
            try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
                for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                    forEach(entry.getName(), zip.readAllBytes(), action);
                }
            }
        }
    }
}
