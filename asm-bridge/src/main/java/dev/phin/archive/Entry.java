package dev.phin.archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file in a container. Any thread may read it. */
public abstract class Entry implements Hashable {
    final Container container;
    private final String name;

    @Nullable
    String className;

    @Nullable
    Container nested;

    Entry(Container container, String name) {
        this.container = container;
        this.name = name;
    }

    public final Container container() {
        return container;
    }

    /** The path within the container, with slashes. It is text from the input, and is never made a real path. */
    public final String name() {
        return name;
    }

    /** The internal name under which a JVM would look for a class here, or null for a resource. */
    public final @Nullable String className() {
        return className;
    }

    /** The archive that this entry holds, if it holds a readable one. */
    public final @Nullable Container nested() {
        return nested;
    }

    /** How messages name it, as in {@code app.war!/WEB-INF/lib/a.jar}. */
    public abstract String location();

    public abstract long size();

    public abstract byte[] read() throws ArchiveException;

    /** Unlike {@link #read}, it takes an entry of any size, and does not look for damage. */
    @Override
    public abstract InputStream open() throws IOException;

    /** Prepares new bytes for this entry. It compresses them, so call it on a worker thread. */
    public abstract Content pack(byte[] bytes);

    /** Prepares a temporary file as this entry's new content, and takes the file over. */
    public abstract Content pack(Path file) throws IOException;

    /** The entry's bytes, for reading in any order. */
    abstract FileSlice slice(Input input) throws IOException;

    /** Whether it holds data, unlike a directory or a link. */
    public abstract boolean isFile();
}
