package dev.phin.verify;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Asks the running JVM what it makes of a class, without running any of it. */
public final class Jvm {
    public enum Verdict {
        LINKS,
        MALFORMED,
        UNVERIFIABLE,
        /** Another class is missing or does not fit. */
        UNLINKABLE
    }

    public record Ruling(Verdict verdict, String reason) {}

    private Jvm() {}

    /** Links the class, which is given apart from the others so that it can be a variant of one of them. */
    public static Ruling link(byte[] bytes, Map<String, byte[]> others) {
        try {
            // HotSpot links a class to reflect on it. Only the types of public fields are loaded besides.
            var _ = new Loader(others).define(bytes).getFields();
            return new Ruling(Verdict.LINKS, "");
        } catch (ClassFormatError e) {
            return new Ruling(Verdict.MALFORMED, e.toString());
        } catch (VerifyError e) {
            return new Ruling(Verdict.UNVERIFIABLE, e.toString());
        } catch (LinkageError | SecurityException e) {
            return new Ruling(Verdict.UNLINKABLE, e.toString());
        }
    }

    public static Class<?> define(byte[] bytes) {
        return new Loader(Map.of()).define(bytes);
    }

    public static ClassSource source(Map<String, byte[]> classes) {
        return name -> classes.containsKey(name) ? List.of(classes.get(name)) : List.of();
    }

    public static ClassIndex index(Map<String, byte[]> input) {
        try {
            return ClassIndex.open(source(input), ClassSource.EMPTY, Path.of(System.getProperty("java.home")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The classes of the jar on the test class path that holds this one, by internal name. */
    public static SortedMap<String, byte[]> jarOf(Class<?> member) {
        SortedMap<String, byte[]> classes = new TreeMap<>();
        try (ZipFile jar = new ZipFile(Path.of(member.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.contains("-")) {
                    classes.put(
                            name.substring(0, name.lastIndexOf('.')),
                            jar.getInputStream(entry).readAllBytes());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
        return classes;
    }

    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes) {
            super(getPlatformClassLoader());
            this.classes = classes;
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.get(name.replace('.', '/'));
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return define(bytes);
        }
    }
}
