package dev.phin.hierarchy;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The class files of a JDK. */
abstract class Jdk implements ClassSource, Closeable {
    static Jdk running() {
        return new Running();
    }

    static Jdk at(Path home) throws IOException {
        if (Files.isRegularFile(home.resolve("lib/jrt-fs.jar"))) {
            return Files.isSameFile(home, Path.of(System.getProperty("java.home"))) ? running() : new Image(home);
        }
        for (String place : List.of("jre/lib/rt.jar", "lib/rt.jar")) {
            if (Files.isRegularFile(home.resolve(place))) {
                return new RuntimeJar(home.resolve(place));
            }
        }
        throw new NoSuchFileException(home.toString(), null, "not a JDK: it has neither lib/jrt-fs.jar nor rt.jar");
    }

    /** The package of an internal name, with dots. */
    static String packageOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.');
    }

    /** Such as 17. */
    int release() {
        List<byte[]> object = find(ClassHierarchy.OBJECT);
        return object.isEmpty() ? 0 : Byte.toUnsignedInt(object.getFirst()[7]) - (Opcodes.V1_8 - 8);
    }

    abstract @Nullable InputStream open(String packageName, String file) throws IOException;

    @Override
    public final List<byte[]> find(String internalName) {
        try (InputStream in = open(packageOf(internalName), internalName.concat(".class"))) {
            return in == null ? List.of() : List.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + internalName + " from the JDK", e);
        }
    }

    /** Reads through the modules that this JVM has open already, which is far cheaper than mounting its image. */
    private static final class Running extends Jdk {
        private final Map<String, Module> modules = new HashMap<>(2048);

        Running() {
            for (Module module : ModuleLayer.boot().modules()) {
                if (module.getName().startsWith("java.") || module.getName().startsWith("jdk.")) {
                    for (String name : module.getPackages()) {
                        modules.put(name, module);
                    }
                }
            }
        }

        @Override
        @Nullable
        InputStream open(String packageName, String file) throws IOException {
            Module module = modules.get(packageName);
            return module == null ? null : module.getResourceAsStream(file);
        }

        @Override
        int release() {
            return Releases.NEWEST;
        }

        @Override
        public void close() {}
    }

    /** Java 9 and later. */
    private static final class Image extends Jdk {
        private final FileSystem image;
        private final Map<String, Path> packages = new HashMap<>(2048);

        Image(Path home) throws IOException {
            image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", home.toString()));
            try (DirectoryStream<Path> all = Files.newDirectoryStream(image.getPath("/packages"))) {
                for (Path directory : all) {
                    packages.put(directory.getFileName().toString(), directory);
                }
            }
        }

        @Override
        @Nullable
        InputStream open(String packageName, String file) throws IOException {
            Path directory = packages.get(packageName);
            if (directory == null || file.indexOf('\0') >= 0) {
                return null;
            }
            try (DirectoryStream<Path> modules = Files.newDirectoryStream(directory)) {
                for (Path module : modules) {
                    Path path = image.getPath("/modules", module.getFileName().toString(), file);
                    if (Files.isRegularFile(path)) {
                        return Files.newInputStream(path);
                    }
                }
            }
            return null;
        }

        @Override
        public void close() throws IOException {
            image.close();
        }
    }

    /** Java 8 and earlier. */
    private static final class RuntimeJar extends Jdk {
        private final ZipFile jar;

        RuntimeJar(Path path) throws IOException {
            jar = new ZipFile(path.toFile());
        }

        @Override
        @Nullable
        InputStream open(String packageName, String file) throws IOException {
            ZipEntry entry = jar.getEntry(file);
            return entry == null ? null : jar.getInputStream(entry);
        }

        @Override
        public void close() throws IOException {
            jar.close();
        }
    }
}
