package dev.phin.api;

import dev.phin.cache.Stamps;
import dev.phin.pass.Pass;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32C;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.JSRInlinerAdapter;
import org.objectweb.asm.tree.ClassNode;

/** Tells one build of Phin, on one JDK, from another. A version number would not change with every fix. */
final class Tool {
    /** A class from each jar that has a say in the output. */
    private static final List<Class<?>> CODE = List.of(
            Optimizer.class,
            Pass.class,
            ClassReader.class,
            ClassNode.class,
            JSRInlinerAdapter.class,
            ZipArchiveEntry.class);

    private Tool() {}

    /** The JDK is the one that the options name, if any. */
    static String digest(@Nullable Path jdk) throws IOException {
        Set<Path> roots = new LinkedHashSet<>();
        for (Class<?> type : CODE) {
            roots.add(home(type));
        }
        StringBuilder text = new StringBuilder();
        for (Path root : roots) {
            for (Path name : Stamps.files(root)) {
                byte[] bytes = Files.readAllBytes(root.resolve(name));
                CRC32C checksum = new CRC32C();
                checksum.update(bytes);
                text.append(bytes.length)
                        .append(' ')
                        .append(checksum.getValue())
                        .append('\n');
            }
        }
        // The JDK's classes are read from the modules that this JVM has resolved.
        Set<String> modules = new TreeSet<>();
        for (Module module : ModuleLayer.boot().modules()) {
            modules.add(module.getName());
        }
        text.append(modules).append(Stamps.of(Stamps.jdkFiles(Path.of(System.getProperty("java.home")))));
        return Stamps.digest(text + (jdk == null ? "" : "for " + Stamps.of(Stamps.jdkFiles(jdk.toAbsolutePath()))));
    }

    private static Path home(Class<?> type) throws IOException {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        try {
            if (source != null && source.getLocation() != null) {
                return Path.of(source.getLocation().toURI());
            }
        } catch (URISyntaxException | IllegalArgumentException | FileSystemNotFoundException notAFile) {
            // It is reported below.
        }
        throw new IOException("cannot use a cache, since " + type.getName() + " was not loaded from a file");
    }
}
