package dev.phin.archive;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A tree of files. Links are copied as links and never followed, so nothing outside the tree can change. */
final class Directory extends Container {
    private final Path root;

    Directory(Path root) throws IOException {
        super(root.toString());
        this.root = root;
        list(root, "");
        if (!isClassPathRoot()) {
            // It lies above or below the root of its classes, as build/classes does, so paths say nothing of names.
            for (Entry entry : entries) {
                String declared = entry.className == null ? null : ClassNames.declaredIn(entry.read());
                if (declared != null) {
                    entry.className = declared;
                }
            }
        }
        indexClasses();
    }

    private void list(Path directory, String prefix) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
            for (Path child : stream) {
                children.add(child);
            }
        } catch (IOException e) {
            throw ArchiveException.cannot("read", directory, e);
        } catch (DirectoryIteratorException e) {
            throw new ArchiveException(directory, "cannot read: " + e.getMessage());
        }
        Collections.sort(children);
        for (Path child : children) {
            String name = child.getFileName().toString();
            if (StagingArea.isAt(child)) {
                continue;
            }
            BasicFileAttributes attributes =
                    Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            FileEntry entry = new FileEntry(this, prefix + name, child, attributes);
            entry.className = entry.isFile() ? ClassNames.expectedAt(entry.name()) : null;
            if (attributes.isDirectory()) {
                entries.add(entry);
                list(child, entry.name() + '/');
            } else if (!attributes.isOther()) {
                entries.add(entry);
            }
        }
    }

    private boolean isClassPathRoot() throws IOException {
        for (Entry entry : entries) {
            if (entry.className != null && entry.className.equals(ClassNames.declaredIn(entry.read()))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long size() {
        long size = 0;
        for (Entry entry : entries) {
            size += entry.size();
        }
        return size;
    }

    @Override
    public boolean write(Path copy, Editor editor, boolean overOriginal) throws IOException {
        Files.createDirectory(copy);
        boolean edited = false;
        for (Entry entry : entries) {
            FileEntry file = (FileEntry) entry;
            Content content = editor.edit(entry);
            edited |= content != null;
            Path relative = root.relativize(file.path);
            if (content == Content.REMOVED) {
                Staging.markRemoved(copy, relative, file.attributes.isDirectory());
            } else if (content != null && content.path != null) {
                Staging.markRemoved(copy, relative, false);
                Path target = copy.resolve(content.path).normalize();
                Files.createDirectories(Objects.requireNonNull(target.getParent()));
                file.write(target, content);
            } else if (content != null || !overOriginal || file.attributes.isDirectory()) {
                file.write(copy.resolve(relative), content);
            }
        }
        for (Map.Entry<String, byte[]> file : editor.additions().entrySet()) {
            Path target = copy.resolve(file.getKey());
            Files.createDirectories(Objects.requireNonNull(target.getParent()));
            Files.write(target, file.getValue());
            edited = true;
        }
        return edited;
    }
}
