package dev.phin.archive;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** A file cannot be used. The message is one line that names the file and the cause. */
public class ArchiveException extends IOException {
    private static final long serialVersionUID = 1;

    public ArchiveException(Object file, String cause) {
        super(file + ": " + cause);
    }

    /** Says that {@code action}, such as "read", failed on the file, unless the failure already names its own. */
    public static ArchiveException cannot(String action, Object file, IOException failure) {
        if (failure instanceof ArchiveException named) {
            return named;
        }
        ArchiveException named = new ArchiveException(file, "cannot " + action + ": " + reason(failure));
        named.initCause(failure);
        return named;
    }

    private static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof NotDirectoryException) {
            return "not a directory";
        }
        String reason = failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
        return reason == null ? failure.getClass().getSimpleName() : reason;
    }
}
