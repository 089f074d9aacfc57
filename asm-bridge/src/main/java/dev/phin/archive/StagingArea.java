package dev.phin.archive;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.EnumSet;

/**
 * A hidden directory that one run writes to. The run locks a file in it, and the system lets go of that lock however
 * the run ends. So a later run can tell what was abandoned, even from another container or machine.
 */
final class StagingArea {
    private static final String PREFIX = ".phin-";
    private static final String SUFFIX = ".tmp";
    private static final String LOCK = "phin-staging.lock";

    /** A process must not try its own locks, since on POSIX closing a file drops all that it holds on that file. */
    private static final String OWN_PREFIX = PREFIX
            + ProcessHandle.current().pid()
            + '-'
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .orElse(Instant.EPOCH)
                    .toEpochMilli()
            + '-';

    final Path path;
    private final FileChannel lock;

    /** Also removes the abandoned areas of the directory. */
    StagingArea(Path directory) throws IOException {
        sweep(directory);
        path = directory.resolve(OWN_PREFIX + System.nanoTime() + SUFFIX);
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectory(
                    path,
                    PosixFilePermissions.asFileAttribute(
                            EnumSet.range(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_EXECUTE)));
        } else {
            Files.createDirectory(path);
        }
        try {
            lock = FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (IOException e) {
            remove(path);
            throw e;
        }
        try {
            var _ = lock.lock();
            // Until the file has a byte, others do not take the lack of a lock for the end of this run.
            lock.write(ByteBuffer.allocate(1));
        } catch (IOException | UnsupportedOperationException noLocksHere) {
            // Then only this run removes the area.
        }
    }

    /** The name alone does not tell, since anyone may choose it. Another user's area cannot be looked into. */
    static boolean isAt(Path path) {
        return isNamedLikeOne(path.getFileName().toString())
                && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                && !Files.notExists(path.resolve(LOCK));
    }

    private static boolean isNamedLikeOne(String name) {
        return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
    }

    private static void sweep(Path directory) {
        String[] names = directory.toFile().list();
        for (String name : names == null ? new String[0] : names) {
            if (isNamedLikeOne(name) && !name.startsWith(OWN_PREFIX) && isAbandoned(directory.resolve(name))) {
                remove(directory.resolve(name));
            }
        }
    }

    private static boolean isAbandoned(Path area) {
        if (!isAt(area) || !Files.isRegularFile(area.resolve(LOCK))) {
            return false;
        }
        try (FileChannel file = FileChannel.open(area.resolve(LOCK), StandardOpenOption.WRITE)) {
            return file.size() > 0 && file.tryLock() != null;
        } catch (IOException | OverlappingFileLockException cannotTell) {
            return false;
        }
    }

    void discard() {
        try {
            lock.close();
        } catch (IOException ignored) {
            // The file is about to go.
        }
        // Renamed first, because on Ctrl-C the main thread is still adding files under the old name.
        Path renamed = path.resolveSibling(path.getFileName() + SUFFIX);
        remove(path.toFile().renameTo(renamed.toFile()) ? renamed : path);
    }

    /** Never follows links. The lock goes last, so that the next run can finish what is cut short. */
    private static void remove(Path path) {
        try {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                Path last = path.resolve(LOCK);
                try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                    for (Path child : children) {
                        if (!child.equals(last)) {
                            remove(child);
                        }
                    }
                }
                remove(last);
            }
            Files.deleteIfExists(path);
        } catch (IOException | DirectoryIteratorException ignored) {
            // The outcome of the run does not depend on it.
        }
    }
}
