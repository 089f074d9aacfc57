package dev.phin.cache;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Values on disk, which any number of runs may share without a lock. A file appears whole, and ends in a checksum of
 * its value and its key, so that one that is damaged or in the wrong place counts as absent.
 *
 * <p>A key has a few values, since projects may have the same jar among different neighbours. The keys are spread over
 * sixteen folders that are trimmed apart, so that a small change does not list the whole cache.
 */
public final class Store {
    public static final int VALUES_PER_KEY = 4;
    private static final long FOLDER_BYTES = 64 << 20;

    private final Path root;
    private final Set<Path> grown = new HashSet<>();

    public Store(Path cache) {
        root = cache.resolve("results");
    }

    public Path root() {
        return root;
    }

    /** One of the key's values, or null. */
    public byte @Nullable [] read(String key, int slot) {
        Path file = file(key, slot);
        try {
            if (!Files.isRegularFile(file) || Files.size(file) > FOLDER_BYTES) {
                return null;
            }
            byte[] bytes = Files.readAllBytes(file);
            byte[] value = Arrays.copyOf(bytes, Math.max(0, bytes.length - seal(key, new byte[0]).length));
            byte[] seal = seal(key, value);
            return Arrays.equals(bytes, value.length, bytes.length, seal, 0, seal.length) ? value : null;
        } catch (IOException trimmedOrUnreadable) {
            return null;
        }
    }

    /** Puts the value last in line to be deleted. */
    public void touch(String key, int slot) {
        var _ = file(key, slot).toFile().setLastModified(System.currentTimeMillis());
    }

    /** Adds a value to the key's, in place of the one that was used longest ago if there is no room. */
    public void write(String key, byte[] value) throws IOException {
        Path file = file(key, 0);
        for (int slot = 1; slot < VALUES_PER_KEY; slot++) {
            Path other = file(key, slot);
            file = other.toFile().lastModified() < file.toFile().lastModified() ? other : file;
        }
        Path folder = Files.createDirectories(folder(key));
        grown.add(folder);
        // Named so that trimming removes one that a killed run has left.
        Path temporary = folder.resolve(
                key + ".tmp" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            try (OutputStream out = Files.newOutputStream(temporary, StandardOpenOption.CREATE_NEW)) {
                out.write(value);
                out.write(seal(key, value));
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Call once all is written. */
    public void trim() {
        for (Path folder : grown) {
            Trim.to(FOLDER_BYTES, folder);
        }
    }

    private static byte[] seal(String key, byte[] value) {
        CRC32C checksum = new CRC32C();
        checksum.update(value);
        return (key + HexFormat.of().toHexDigits((int) checksum.getValue())).getBytes(StandardCharsets.US_ASCII);
    }

    private Path folder(String key) {
        return root.resolve(key.substring(0, 1));
    }

    private Path file(String key, int slot) {
        return folder(key).resolve(key + '.' + slot);
    }
}
