package dev.phin.archive;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** A class file by itself, under any name. */
final class LoneClass extends Container {
    private final FileEntry file;

    LoneClass(Path path, BasicFileAttributes attributes) throws IOException {
        super(path.toString());
        file = new FileEntry(this, path.getFileName().toString(), path, attributes);
        String declared = ClassNames.declaredIn(file.read());
        file.className = declared == null ? file.name() : declared.equals("module-info") ? null : declared;
        entries.add(file);
        indexClasses();
    }

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public boolean write(Path copy, Editor editor, boolean overOriginal) throws IOException {
        Content content = editor.edit(file);
        if (content == Content.REMOVED) {
            throw new ArchiveException(location(), "is the whole input, so it cannot be removed");
        }
        file.write(copy, content == null ? file.pack(file.read()) : content);
        return content != null;
    }
}
