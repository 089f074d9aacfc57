package dev.phin.hierarchy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The API of each release of Java from 8 on, as the running JDK's {@code lib/ct.sym} has it. An entry such as {@code
 * 89A/java.base/java/lang/Byte.sig} is a class file without code, for the releases that its first folder lists in base 36.
 */
final class Releases {
    static final int OLDEST = 8;
    static final int NEWEST = Runtime.version().feature();

    private static final String SUFFIX = ".sig";

    /** The file cannot change under a running JVM, so it is listed once, while the first run opens its input. */
    private static final CompletableFuture<Releases> RUNNING = CompletableFuture.supplyAsync(
            Releases::read, Thread.ofPlatform().daemon().name("phin-releases")::start);

    private record Version(ZipEntry entry, @Nullable Version other) {
        long releases() {
            long releases = 0;
            for (int i = 0; entry.getName().charAt(i) != '/'; i++) {
                releases |= 1L << Character.digit(entry.getName().charAt(i), Character.MAX_RADIX);
            }
            return releases;
        }
    }

    private final @Nullable ZipFile file;
    private final Map<String, Version> classes = new HashMap<>(16_384);

    private Releases(@Nullable ZipFile file) {
        this.file = file;
    }

    static void preload() {
        // The class's initializer does it.
    }

    static Releases running() {
        return RUNNING.join();
    }

    /** A runtime image without the file describes no release. */
    private static Releases read() {
        Path path = Path.of(System.getProperty("java.home"), "lib", "ct.sym");
        try {
            Releases releases = new Releases(Files.exists(path) ? new ZipFile(path.toFile()) : null);
            releases.list();
            return releases;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + path, e);
        }
    }

    private void list() {
        for (Enumeration<? extends ZipEntry> all = file == null ? null : file.entries();
                all != null && all.hasMoreElements(); ) {
            ZipEntry entry = all.nextElement();
            String path = entry.getName();
            if (path.endsWith(SUFFIX)) {
                String name =
                        path.substring(path.indexOf('/', path.indexOf('/') + 1) + 1, path.length() - SUFFIX.length());
                classes.put(name, new Version(entry, classes.get(name)));
            }
        }
    }

    boolean has(String name) {
        return classes.containsKey(name);
    }

    /** Does each release from this one on have the class? */
    boolean alwaysHas(String name, int floor) {
        long missing = -1L << floor & ~(-2L << NEWEST);
        for (Version version = classes.get(name); version != null; version = version.other) {
            missing &= ~version.releases();
        }
        return missing == 0;
    }

    /** Each form that the class has had from this release on. */
    List<byte[]> find(String name, int floor) {
        List<byte[]> found = new ArrayList<>();
        for (Version version = classes.get(name); file != null && version != null; version = version.other) {
            if (version.releases() >>> floor != 0) {
                try (InputStream in = file.getInputStream(version.entry)) {
                    found.add(in.readNBytes((int) version.entry.getSize()));
                } catch (IOException e) {
                    throw new UncheckedIOException("cannot read " + version.entry + " from " + file.getName(), e);
                }
            }
        }
        return found;
    }
}
