package dev.phin.archive;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** What replaces an entry, in the form in which its container stores it. {@link Entry#pack} makes one. */
public final class Content {
    /** Leaves the entry out. */
    public static final Content REMOVED = new Content(new byte[0], 0, 0);

    private final byte[] bytes;
    private final @Nullable Path file;
    final long storedSize;
    final long size;
    final long crc;

    /** The entry's new path, if it moves. */
    final @Nullable String path;

    Content(byte[] stored, long size, long crc) {
        this(stored, size, crc, null);
    }

    private Content(byte[] stored, long size, long crc, @Nullable String path) {
        this.path = path;
        this.bytes = stored;
        this.file = null;
        this.storedSize = stored.length;
        this.size = size;
        this.crc = crc;
    }

    Content(Path stored, long size, long crc) throws IOException {
        this.bytes = new byte[0];
        this.file = stored;
        this.path = null;
        this.storedSize = Files.size(stored);
        this.size = size;
        this.crc = crc;
    }

    /** The same bytes, under another path in their container. */
    public Content movedTo(String newPath) {
        return new Content(bytes, size, crc, newPath);
    }

    /** The number of bytes before any compression. */
    public long size() {
        return size;
    }

    /** It can be read once. */
    InputStream open() throws IOException {
        return file == null
                ? new ByteArrayInputStream(bytes)
                : Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE);
    }
}
