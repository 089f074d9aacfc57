package dev.phin.archive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** Carries Unix permissions over, on the file systems that have them. */
final class Permissions {
    private Permissions() {}

    /** The copy stays writable by its owner, so that the next run can replace it. */
    static void copy(Path from, Path to) throws IOException {
        PosixFileAttributeView source = Files.getFileAttributeView(from, PosixFileAttributeView.class);
        PosixFileAttributeView target = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (source != null && target != null) {
            Set<PosixFilePermission> permissions = source.readAttributes().permissions();
            permissions.add(PosixFilePermission.OWNER_WRITE);
            if (!permissions.equals(target.readAttributes().permissions())) {
                target.setPermissions(permissions);
            }
        }
    }

    /** Keeps a replaced file with its owner and group. Only a privileged user can do so for someone else's file. */
    static void copyOwner(Path from, Path to) {
        PosixFileAttributeView source = Files.getFileAttributeView(from, PosixFileAttributeView.class);
        PosixFileAttributeView target = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (source != null && target != null) {
            try {
                PosixFileAttributes attributes = source.readAttributes();
                target.setGroup(attributes.group());
                target.setOwner(attributes.owner());
            } catch (IOException notAllowed) {
                // The file then belongs to whoever ran Phin, like any file that they write.
            }
        }
    }
}
