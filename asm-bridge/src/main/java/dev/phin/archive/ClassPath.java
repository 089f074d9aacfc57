package dev.phin.archive;

import dev.phin.hierarchy.ClassSource;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * The jars and directories that the input depends on. None is opened before the first lookup, and one that cannot be
 * read counts as absent, as it does for a JVM.
 */
public final class ClassPath implements ClassSource, Closeable {
    private final List<Element> elements = new ArrayList<>();
    private final Set<String> warnings = new TreeSet<>();
    private final Map<String, String> checksumsByName = new ConcurrentHashMap<>();
    private final Set<String> foundInDirectories = ConcurrentHashMap.newKeySet();

    public ClassPath(List<Path> paths) {
        for (Path path : new LinkedHashSet<>(paths)) {
            elements.add(new Element(path));
            if (!path.toFile().exists()) {
                warn(path + ": not found, though it is on the class path");
            }
        }
    }

    /** Splits a class path as the {@code java} launcher does: {@code dir/*} stands for the jars in that directory. */
    public static List<Path> parse(String classPath) {
        List<Path> paths = new ArrayList<>();
        for (String element : classPath.split(File.pathSeparator, -1)) {
            if (element.equals("*") || element.endsWith("/*") || element.endsWith(File.separator + "*")) {
                Path directory = Path.of(element.substring(0, element.length() - 1));
                String[] names = directory.toAbsolutePath().toFile().list();
                if (names == null) {
                    paths.add(directory);
                    continue;
                }
                Arrays.sort(names);
                for (String name : names) {
                    if (name.endsWith(".jar") || name.endsWith(".JAR")) {
                        paths.add(directory.resolve(name));
                    }
                }
            } else if (!element.isEmpty()) {
                paths.add(Path.of(element));
            }
        }
        return paths;
    }

    @Override
    public List<byte[]> find(String internalName) {
        String file = internalName + ClassNames.SUFFIX;
        List<byte[]> versions = new ArrayList<>(1);
        for (Element element : elements) {
            try {
                int before = versions.size();
                element.find(file, versions);
                if (element.jar == null && versions.size() > before) {
                    foundInDirectories.add(internalName);
                }
            } catch (IOException e) {
                ignore(element, e);
            }
        }
        return versions;
    }

    /**
     * The size and checksum of each version that {@link #find} gives. A jar lists them, so nothing is inflated.
     *
     * @return null if a directory has or had the class, since its files may change under the run
     */
    public @Nullable String checksums(String internalName) {
        String known = checksumsByName.computeIfAbsent(internalName, this::listChecksums);
        return foundInDirectories.contains(internalName) ? null : known;
    }

    private @Nullable String listChecksums(String internalName) {
        String file = internalName + ClassNames.SUFFIX;
        StringBuilder checksums = new StringBuilder();
        for (Element element : elements) {
            try {
                if (!element.addChecksums(file, checksums)) {
                    return null;
                }
            } catch (IOException e) {
                ignore(element, e);
            }
        }
        return checksums.toString();
    }

    private void ignore(Element element, IOException cause) {
        warn(ArchiveException.cannot("read", element.path, cause).getMessage() + "; ignored on the class path");
    }

    private synchronized void warn(String warning) {
        warnings.add(warning);
    }

    /** The elements that have proved missing or unreadable. */
    public synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public void close() throws IOException {
        for (Element element : elements) {
            element.close();
        }
    }

    private static final class Element {
        final Path path;
        private final Set<String> roots = new LinkedHashSet<>();
        private volatile boolean opened;
        private @Nullable JarFile jar;

        Element(Path path) {
            this.path = path;
        }

        private synchronized void open() throws IOException {
            if (opened) {
                return;
            }
            try {
                if (Files.isDirectory(path)) {
                    roots.add("");
                    String[] versions =
                            path.resolve(ClassNames.VERSIONS).toFile().list();
                    for (String version : new TreeSet<>(versions == null ? List.of() : List.of(versions))) {
                        roots.add(ClassNames.VERSIONS + version + '/');
                    }
                } else if (Files.exists(path)) {
                    jar = new JarFile(path.toFile(), false);
                    roots.add("");
                    if (jar.isMultiRelease()) {
                        addVersions(jar);
                    }
                }
            } finally {
                opened = true;
            }
        }

        private void addVersions(JarFile jar) {
            for (Enumeration<JarEntry> all = jar.entries(); all.hasMoreElements(); ) {
                String name = all.nextElement().getName();
                int end = name.startsWith(ClassNames.VERSIONS) ? name.indexOf('/', ClassNames.VERSIONS.length()) : -1;
                if (end >= 0) {
                    roots.add(name.substring(0, end + 1));
                }
            }
        }

        void find(String file, List<byte[]> versions) throws IOException {
            if (!opened) {
                open();
            }
            for (String root : roots) {
                try (InputStream in = jar == null ? openFile(root + file) : openEntry(jar, root + file)) {
                    if (in != null) {
                        versions.add(in.readNBytes((int) Limits.MAX_CLASS_BYTES));
                    }
                }
            }
        }

        /** Says whether that was possible. */
        boolean addChecksums(String file, StringBuilder checksums) throws IOException {
            if (!opened) {
                open();
            }
            if (jar == null) {
                List<byte[]> versions = new ArrayList<>();
                find(file, versions);
                return versions.isEmpty();
            }
            for (String root : roots) {
                ZipEntry entry = jar.getEntry(root.isEmpty() ? file : root + file);
                if (entry != null) {
                    checksums
                            .append(entry.getSize())
                            .append(':')
                            .append(entry.getCrc())
                            .append(' ');
                }
            }
            return true;
        }

        private static @Nullable InputStream openEntry(JarFile jar, String name) throws IOException {
            ZipEntry entry = jar.getEntry(name);
            return entry == null ? null : jar.getInputStream(entry);
        }

        /** The name comes from a class file, so it may be anything, and must not lead out of the directory. */
        private @Nullable InputStream openFile(String name) throws IOException {
            try {
                Path relative = path.getFileSystem().getPath(name);
                Path file = path.resolve(relative);
                boolean inside = relative.getRoot() == null && !name.contains("..");
                return inside && Files.isRegularFile(file) ? Files.newInputStream(file) : null;
            } catch (InvalidPathException notAFileName) {
                return null;
            }
        }

        synchronized void close() throws IOException {
            opened = true;
            if (jar != null) {
                jar.close();
            }
        }
    }
}
