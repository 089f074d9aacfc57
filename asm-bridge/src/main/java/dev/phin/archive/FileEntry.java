package dev.phin.archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** An entry that is a file, a directory or a link on disk. */
final class FileEntry extends Entry {
    final Path path;
    final BasicFileAttributes attributes;

    FileEntry(Container container, String name, Path path, BasicFileAttributes attributes) {
        super(container, name);
        this.path = path;
        this.attributes = attributes;
    }

    @Override
    public boolean isFile() {
        return attributes.isRegularFile();
    }

    @Override
    public String location() {
        return path.toString();
    }

    @Override
    public long size() {
        return isFile() ? attributes.size() : 0;
    }

    @Override
    public byte[] read() throws ArchiveException {
        Limits.checkInMemory(location(), size());
        try {
            return Files.readAllBytes(path);
        } catch (IOException e) {
            throw ArchiveException.cannot("read", path, e);
        }
    }

    @Override
    public InputStream open() throws IOException {
        return Files.newInputStream(path);
    }

    @Override
    FileSlice slice(Input input) throws IOException {
        return input.openFile(path);
    }

    @Override
    public Content pack(byte[] bytes) {
        return new Content(bytes, bytes.length, 0);
    }

    @Override
    public Content pack(Path file) throws IOException {
        return new Content(file, Files.size(file), 0);
    }

    /** Writes the entry with new content or, given none, as it is. */
    void write(Path copy, @Nullable Content content) throws IOException {
        if (attributes.isDirectory()) {
            Files.createDirectories(copy);
        } else if (attributes.isSymbolicLink()) {
            Files.copy(path, copy, LinkOption.NOFOLLOW_LINKS);
        } else if (content == null) {
            if (!Files.isReadable(path)) {
                throw new ArchiveException(path, "cannot read: permission denied");
            }
            Files.copy(path, copy, StandardCopyOption.COPY_ATTRIBUTES);
        } else {
            try (InputStream data = content.open()) {
                Files.copy(data, copy);
            }
            Permissions.copy(path, copy);
        }
    }
}
