package dev.phin.maven;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.commons.codec.digest.DigestUtils;

/** Tells whether files and directories have changed. */
final class Fingerprints {
    private Fingerprints() {}

    /** The names, sizes and times of these files and of all below them. Reading a whole class path would be slow. */
    static String ofStamps(List<Path> roots) throws IOException {
        StringBuilder stamps = new StringBuilder();
        for (Path root : roots) {
            for (Path name : Files.exists(root) ? files(root) : List.<Path>of()) {
                Path file = root.resolve(name);
                stamps.append(file + " " + Files.size(file) + " " + Files.getLastModifiedTime(file) + "\n");
            }
        }
        return stamps.toString();
    }

    /** A digest of the names and bytes of the files at or below the root. */
    static String ofContents(Path root) throws IOException {
        StringBuilder digests = new StringBuilder();
        for (Path name : files(root)) {
            try (InputStream in = Files.newInputStream(root.resolve(name))) {
                digests.append(name + " " + DigestUtils.sha256Hex(in) + "\n");
            }
        }
        return ofText(digests.toString());
    }

    /** The names and checksums of the files in an archive, apart from those that signing adds or changes. */
    static List<String> ofSignedEntries(Path archive) throws IOException {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .filter(entry -> !entry.getName().matches("(?i)META-INF/[^/]*\\.(MF|SF|RSA|DSA|EC)"))
                    .map(entry -> entry.getName() + " " + entry.getCrc())
                    .sorted()
                    .toList();
        }
    }

    static String ofText(String text) {
        return DigestUtils.sha256Hex(text);
    }

    /** Whether two files, or two directories, hold the same. */
    static boolean same(Path a, Path b) throws IOException {
        if (!Files.isDirectory(a) || !Files.isDirectory(b)) {
            return Files.isRegularFile(a) && Files.isRegularFile(b) && Files.mismatch(a, b) < 0;
        }
        List<Path> names = files(a);
        if (!names.equals(files(b))) {
            return false;
        }
        for (Path name : names) {
            if (!same(a.resolve(name), b.resolve(name))) {
                return false;
            }
        }
        return true;
    }

    /** The files at or below the root, relative to it and in order. */
    static List<Path> files(Path root) throws IOException {
        Path real = root.toRealPath();
        try (Stream<Path> all = Files.walk(real)) {
            return all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .map(real::relativize)
                    .sorted()
                    .toList();
        }
    }
}
