package dev.phin.maven;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Input;
import dev.phin.cache.Stamps;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.codec.digest.DigestUtils;

/** Tells whether files and directories have changed. */
final class Fingerprints {
    private Fingerprints() {}

    /** A digest of the names and bytes of the files at or below the root. */
    static String ofContents(Path root) throws IOException {
        StringBuilder digests = new StringBuilder();
        for (Path name : Stamps.files(root)) {
            try (InputStream in = Files.newInputStream(root.resolve(name))) {
                digests.append(name + " " + DigestUtils.sha256Hex(in) + "\n");
            }
        }
        return Stamps.digest(digests.toString());
    }

    /** The names and checksums of the files in an archive, apart from those that signing adds or changes. */
    static List<String> ofSignedEntries(Path archive) throws IOException {
        try (ZipFile zip = open(archive)) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .filter(entry -> !entry.getName().matches("(?i)META-INF/[^/]*\\.(MF|SF|RSA|DSA|EC)"))
                    .map(entry -> entry.getName() + " " + entry.getCrc())
                    .sorted()
                    .toList();
        }
    }

    /**
     * Whether the archive may hold code that a run made of its input. It is far quicker than opening the nested
     * archives. One that was repacked around Phin's classes is known by its size alone.
     */
    static boolean mayHoldChanges(Path archive, Path input, Path output) throws IOException {
        try (ZipFile now = open(archive);
                ZipFile before = open(input);
                ZipFile after = open(output)) {
            for (ZipEntry entry : Collections.list(now.entries())) {
                ZipEntry original = before.getEntry(entry.getName());
                ZipEntry optimized = after.getEntry(entry.getName());
                if (original != null
                        && optimized != null
                        && Input.isCodeName(entry.getName())
                        && entry.getSize() == optimized.getSize()
                        && (entry.getSize() != original.getSize() || entry.getCrc() != original.getCrc())
                        && (entry.getCrc() == optimized.getCrc() || Input.isArchiveName(entry.getName()))) {
                    return true;
                }
            }
            return false;
        }
    }

    private static ZipFile open(Path archive) throws IOException {
        try {
            return new ZipFile(archive.toFile());
        } catch (IOException e) {
            throw ArchiveException.cannot("read", archive, e);
        }
    }

    /** Whether two files, or two directories, hold the same. */
    static boolean same(Path a, Path b) throws IOException {
        if (!Files.isDirectory(a) || !Files.isDirectory(b)) {
            return Files.isRegularFile(a) && Files.isRegularFile(b) && Files.mismatch(a, b) < 0;
        }
        List<Path> names = Stamps.files(a);
        if (!names.equals(Stamps.files(b))) {
            return false;
        }
        for (Path name : names) {
            if (!same(a.resolve(name), b.resolve(name))) {
                return false;
            }
        }
        return true;
    }
}
