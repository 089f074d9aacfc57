package dev.phin.archive;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Holds output in hidden directories beside its targets until all of it is written, and then renames it into place.
 *
 * <p>A failure or Ctrl-C removes those directories. Their names hold the process id, so that the next run can remove
 * one that a killed process left behind.
 */
public final class Staging implements Closeable {
    private static final String PREFIX = ".phin-";
    private static final String SUFFIX = ".tmp";
    private static final String REMOVED = ".phin-removed";

    private final Map<Path, Path> areas = new LinkedHashMap<>();
    private final List<Move> moves = new ArrayList<>();
    private final Thread onShutdown = new Thread("phin-cleanup") {
        @Override
        public void run() {
            discard();
        }
    };
    private int files;
    private boolean discarded;

    /** With nothing staged, the target is deleted. */
    private record Move(@Nullable Path staged, Path target) {}

    public Staging() {
        Runtime.getRuntime().addShutdownHook(onShutdown);
    }

    /** Replaces one file, all at once. A device or a pipe is simply written to. */
    public static void replace(Path target, byte[] content) throws IOException {
        try (Staging staging = new Staging()) {
            if (Files.exists(target) && !Files.isRegularFile(target) && !Files.isDirectory(target)) {
                Files.write(target, content);
                return;
            }
            Path staged = staging.pathFor(target, false);
            Files.write(staged, content);
            staging.schedule(staged, target, null);
            staging.commit();
        } catch (IOException e) {
            throw ArchiveException.cannot("write", target, e);
        }
    }

    static boolean isArea(String fileName) {
        return fileName.startsWith(PREFIX) && fileName.endsWith(SUFFIX);
    }

    /** Notes in a staged directory that the file is to be deleted. */
    static void markRemoved(Path staged) throws IOException {
        Files.createFile(staged.resolveSibling(staged.getFileName() + REMOVED));
    }

    /** A new path that can be renamed to the target. It fails now if the target could not be replaced later. */
    public Path pathFor(Path target, boolean directory) throws IOException {
        Path near = resolve(target);
        if (Files.exists(near)) {
            if (directory ? !Files.isDirectory(near) : !Files.isRegularFile(near)) {
                throw new ArchiveException(target, "cannot write: not a " + (directory ? "directory" : "regular file"));
            }
            checkWritable(near);
        }
        while (!Files.isDirectory(near) && near.getParent() != null) {
            near = near.getParent();
            if (Files.isRegularFile(near)) {
                throw new ArchiveException(target, "cannot write: " + near + " is not a directory");
            }
        }
        return pathIn(near);
    }

    /** A new path on the file system of the directory. */
    public synchronized Path pathIn(Path directory) throws IOException {
        checkOpen();
        Path area = areas.get(directory);
        if (area == null) {
            removeAbandoned(directory);
            area = directory.resolve(PREFIX + ProcessHandle.current().pid() + '-' + System.nanoTime() + SUFFIX);
            if (area.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createDirectory(
                        area,
                        PosixFilePermissions.asFileAttribute(
                                EnumSet.range(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_EXECUTE)));
            } else {
                Files.createDirectory(area);
            }
            areas.put(directory, area);
        }
        return area.resolve(Integer.toString(files++));
    }

    /** Has {@link #commit} put a staged file or directory at the target, with the permissions of the original. */
    public synchronized void schedule(Path staged, Path target, @Nullable Path original) throws IOException {
        Path resolved = resolve(target);
        if (Files.isRegularFile(staged)) {
            if (original != null || Files.exists(resolved)) {
                Permissions.copy(original == null ? resolved : original, staged);
            }
            if (original != null && resolved.equals(resolve(original))) {
                // No other copy will exist, so it must be on the disk before the old one goes.
                try (FileChannel file = FileChannel.open(staged, StandardOpenOption.WRITE)) {
                    file.force(false);
                }
            }
        }
        plan(staged, resolved);
    }

    /** Merges directories file by file: others may keep files in the target, and it may be the current directory. */
    private void plan(Path staged, Path target) throws IOException {
        boolean directory = Files.isDirectory(staged, LinkOption.NOFOLLOW_LINKS);
        if (directory && Files.isDirectory(target)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(staged)) {
                for (Path child : children) {
                    plan(child, target.resolve(child.getFileName()));
                }
            }
            return;
        }
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            if (directory || Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)) {
                throw new ArchiveException(target, "cannot write: a file and a directory would have this name");
            }
            if (Files.isRegularFile(staged, LinkOption.NOFOLLOW_LINKS)) {
                Permissions.copyOwner(target, staged);
            }
        }
        Path parent = target.getParent();
        if (parent != null && Files.exists(parent)) {
            checkWritable(parent);
        }
        String name = target.getFileName().toString();
        moves.add(
                name.endsWith(REMOVED)
                        ? new Move(null, target.resolveSibling(name.substring(0, name.length() - REMOVED.length())))
                        : new Move(staged, target));
    }

    /** Once it has begun, Ctrl-C waits for it to end. */
    public synchronized void commit() throws IOException {
        checkOpen();
        for (Move move : moves) {
            try {
                if (move.staged == null) {
                    Files.deleteIfExists(move.target);
                } else {
                    Path parent = move.target.getParent();
                    if (parent != null && !Files.isDirectory(parent)) {
                        Files.createDirectories(parent);
                    }
                    Files.move(move.staged, move.target, StandardCopyOption.ATOMIC_MOVE);
                }
            } catch (IOException e) {
                throw ArchiveException.cannot("write", move.target, e);
            }
        }
    }

    /** The absolute path behind any links, for a file that need not exist yet. */
    public static Path resolve(Path path) throws IOException {
        Path absolute = path.toAbsolutePath();
        Path parent = absolute.getParent();
        return parent == null || Files.exists(absolute)
                ? absolute.toRealPath()
                : resolve(parent).resolve(absolute.getFileName()).normalize();
    }

    private static void checkWritable(Path path) throws ArchiveException {
        if (!Files.isWritable(path)) {
            throw new ArchiveException(path, "cannot write: it is read-only");
        }
    }

    private void checkOpen() throws InterruptedIOException {
        if (discarded) {
            throw new InterruptedIOException("interrupted");
        }
    }

    private static void removeAbandoned(Path directory) {
        String[] names = directory.toFile().list();
        for (String name : names == null ? new String[0] : names) {
            int end = name.indexOf('-', PREFIX.length());
            long pid = isArea(name) && end > 0 ? NumberUtils.toLong(name.substring(PREFIX.length(), end), -1) : -1;
            if (pid > 0 && ProcessHandle.of(pid).isEmpty()) {
                remove(directory.resolve(name));
            }
        }
    }

    /** Never follows links. What cannot be removed now is tried again by the next run. */
    private static void remove(Path path) {
        try {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                    for (Path child : children) {
                        remove(child);
                    }
                }
            }
            Files.delete(path);
        } catch (IOException | DirectoryIteratorException ignored) {
            // The outcome of the run does not depend on it.
        }
    }

    private synchronized void discard() {
        discarded = true;
        for (Path area : areas.values()) {
            // Renamed first, because on Ctrl-C the main thread is still adding files under the old name.
            Path renamed = area.resolveSibling(area.getFileName() + SUFFIX);
            remove(area.toFile().renameTo(renamed.toFile()) ? renamed : area);
        }
        areas.clear();
    }

    @Override
    public void close() {
        discard();
        try {
            Runtime.getRuntime().removeShutdownHook(onShutdown);
        } catch (IllegalStateException shuttingDown) {
            // The hook has nothing left to do.
        }
    }
}
