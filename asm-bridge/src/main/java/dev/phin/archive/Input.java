package dev.phin.archive;

import dev.phin.hierarchy.ClassSource;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open archive, directory or class file, with every archive that is nested in it. */
public final class Input implements Closeable {
    static final int CLASS_MAGIC = 0xCAFEBABE;

    final Limits limits = new Limits();
    private final List<FileChannel> files = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Container root;
    private @Nullable FileChannel scratch;

    /** Lists the input, and refuses one that is missing, damaged or past the limits. */
    public Input(Path path) throws IOException {
        this(path, _ -> {});
    }

    /** The listener hears of each nested archive as soon as it is listed. */
    public Input(Path path, Consumer<Container> listener) throws IOException {
        try {
            root = open(path);
            openNested(root, 1, listener);
        } catch (IOException e) {
            close();
            throw ArchiveException.cannot("read", path, e);
        }
    }

    /** A source that holds this one class. */
    public static ClassSource source(byte[] classFile) {
        String name = ClassNames.declaredIn(classFile);
        return internalName -> internalName.equals(name) ? List.of(classFile) : List.of();
    }

    public Container root() {
        return root;
    }

    /** What looks like code but will only be copied: nested archives that cannot be read, and links. */
    public List<String> warnings() {
        return warnings;
    }

    /** Whether a file of this name is opened when it is found inside an input. */
    public static boolean isArchiveName(String name) {
        int dot = name.length() - 4;
        if (dot < 0 || name.charAt(dot) != '.') {
            return false;
        }
        String extension = name.substring(dot + 1).toLowerCase(Locale.ROOT);
        return extension.equals("jar") || extension.equals("war") || extension.equals("ear");
    }

    /** Whether a file of this name is an archive or a class. */
    public static boolean isCodeName(String name) {
        return isArchiveName(name) || name.endsWith(ClassNames.SUFFIX);
    }

    private Container open(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (attributes.isDirectory()) {
            return new Directory(path);
        }
        if (!attributes.isRegularFile()) {
            throw new ArchiveException(path, "not a regular file or a directory");
        }
        FileSlice slice = openFile(path);
        if (slice.size() >= 4 && ByteBuffer.wrap(slice.read(0, 4)).getInt() == CLASS_MAGIC) {
            return new LoneClass(path, attributes);
        }
        return new Zip(path.toString(), slice, limits);
    }

    private void openNested(Container container, int depth, Consumer<Container> listener) throws IOException {
        for (Entry entry : container.entries) {
            boolean archive = entry.className == null && isArchiveName(entry.name());
            if (archive && entry.isFile()) {
                Limits.checkNesting(entry.location(), depth);
                limits.charge(entry.location(), Limits.ARCHIVE_COST);
                entry.nested = openNested(entry);
                if (entry.nested != null) {
                    openNested(entry.nested, depth + 1, listener);
                    listener.accept(entry.nested);
                }
            } else if (entry instanceof FileEntry file
                    && file.attributes.isSymbolicLink()
                    && (isCodeName(entry.name()) || Files.isDirectory(file.path))) {
                warnings.add(entry.location() + ": a symbolic link, which is not followed");
            }
        }
    }

    private @Nullable Container openNested(Entry entry) throws IOException {
        FileSlice slice = entry.slice(this);
        try {
            return new Zip(entry.location(), slice, limits);
        } catch (Limits.Exceeded e) {
            throw e;
        } catch (ArchiveException e) {
            warnings.add(e.getMessage() + "; left as it is");
            return null;
        }
    }

    FileSlice openFile(Path path) throws IOException {
        try {
            FileChannel file = FileChannel.open(path);
            files.add(file);
            limits.credit(file.size());
            return new FileSlice(file, 0, file.size());
        } catch (IOException e) {
            throw ArchiveException.cannot("read", path, e);
        }
    }

    /** A temporary file for compressed nested archives. The system removes it however the process ends. */
    FileChannel scratch() throws IOException {
        if (scratch == null) {
            try {
                scratch = FileChannel.open(
                        Files.createTempFile("phin", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            } catch (IOException e) {
                throw ArchiveException.cannot("write", System.getProperty("java.io.tmpdir"), e);
            }
            files.add(scratch);
        }
        return scratch;
    }

    @Override
    public void close() throws IOException {
        for (FileChannel file : files) {
            file.close();
        }
    }
}
