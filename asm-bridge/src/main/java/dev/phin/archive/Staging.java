package dev.phin.archive;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds output in hidden directories beside its targets until all of it is written, and then renames it into place.
 *
 * <p>A failure or Ctrl-C removes those directories, and the next run removes one that a killed process left behind.
 */
public final class Staging implements Closeable {
    private final Map<Path, StagingArea> areas = new LinkedHashMap<>();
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

    /**
     * Notes that a file or directory below a staged directory is to be deleted from the target. The notes form a tree
     * of their own, so that no name in the staged one means anything.
     */
    static void markRemoved(Path staged, Path relative, boolean directory) throws IOException {
        Path mark = removals(staged).resolve(relative);
        Files.createDirectories(directory ? mark : Objects.requireNonNull(mark.getParent()));
        if (!directory) {
            Files.createFile(mark);
        }
    }

    private static Path removals(Path staged) {
        return staged.resolveSibling(staged.getFileName() + "-removed");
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
        StagingArea area = areas.get(directory);
        if (area == null) {
            area = new StagingArea(directory);
            areas.put(directory, area);
        }
        return area.path.resolve(Integer.toString(files++));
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
        if (Files.isDirectory(staged) && Files.exists(removals(staged))) {
            planRemovals(removals(staged), staged, resolved);
        }
    }

    private void planRemovals(Path mark, Path staged, Path target) throws IOException {
        boolean directory = Files.isDirectory(mark);
        if (directory) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(mark)) {
                for (Path child : children) {
                    Path name = child.getFileName();
                    planRemovals(child, staged.resolve(name), target.resolve(name));
                }
            }
        }
        if (!Files.exists(staged)
                && Files.exists(target, LinkOption.NOFOLLOW_LINKS)
                && Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS) == directory) {
            checkWritable(Objects.requireNonNull(target.getParent()));
            moves.add(new Move(null, target));
        }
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
        moves.add(new Move(staged, target));
    }

    /** Once it has begun, Ctrl-C waits for it to end. */
    public synchronized void commit() throws IOException {
        checkOpen();
        for (Move move : moves) {
            try {
                if (move.staged == null) {
                    delete(move.target);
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

    /** Refuses to let a text such as a report take the place of code, of a directory or of one of the other files. */
    public static void checkSpares(Path file, List<Path> others, String what) throws IOException {
        boolean taken = Input.isCodeName(file.toString()) || Files.isDirectory(file);
        for (Path other : others) {
            taken |= resolve(other).equals(resolve(file));
        }
        if (taken) {
            throw new ArchiveException(file, "is no place for " + what);
        }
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

    private static void delete(Path target) throws IOException {
        try {
            Files.deleteIfExists(target);
        } catch (DirectoryNotEmptyException othersKeepFilesThere) {
            // Those stay, and so must their directory.
        }
    }

    private synchronized void discard() {
        discarded = true;
        for (StagingArea area : areas.values()) {
            area.discard();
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
