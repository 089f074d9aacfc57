package dev.phin.shrink;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Container;
import dev.phin.archive.Content;
import dev.phin.archive.Entry;
import dev.phin.classfile.Compactor;
import dev.phin.engine.ClassOptimizer;
import dev.phin.engine.ClassResult;
import dev.phin.shrink.edit.ClassEditor;
import dev.phin.shrink.edit.Lines;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.rename.Renamer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** What shrinking does to the inputs. All of it must be applied, since the rest no longer works without. Any thread may ask. */
public final class ProgramEdits {
    private final Program program;
    private final ClassEditor editor;
    private final Platforms platforms;
    private final Map<Container, Map<String, byte[]>> files;
    private final boolean thinsLines;
    private final @Nullable Renamer renamer;

    ProgramEdits(
            Program program,
            ClassEditor editor,
            Platforms platforms,
            Map<Container, Map<String, byte[]>> files,
            boolean thinsLines,
            @Nullable Renamer renamer) {
        this.program = program;
        this.editor = editor;
        this.platforms = platforms;
        this.files = files;
        this.thinsLines = thinsLines;
        this.renamer = renamer;
    }

    private @Nullable ProgramClass classIn(Entry entry) {
        String name = entry.className();
        ProgramClass type = name == null ? null : program.find(name);
        return type != null && type.entries.contains(entry) ? type : null;
    }

    /** Does the entry hold a class of the program? */
    public boolean owns(Entry entry) {
        return classIn(entry) != null;
    }

    public boolean removes(Entry entry) {
        ProgramClass type = classIn(entry);
        return type == null ? platforms.excludes(entry.name()) : !type.isKept();
    }

    /** A class that stays, as the passes get it: still under its old names. */
    public byte[] apply(Entry entry, byte[] bytes) throws ArchiveException {
        ProgramClass type = classIn(entry);
        try {
            return type == null ? bytes : editor.edit(bytes, type);
        } catch (RuntimeException e) {
            throw new ArchiveException(entry.location(), "cannot be shrunk: " + e);
        }
    }

    public ClassResult optimize(Entry entry, byte[] original, ClassOptimizer engine) throws ArchiveException {
        ClassResult result = engine.optimize(apply(entry, original));
        if (result.problem() != null && engine.optimize(original).problem() == null) {
            throw new ArchiveException(entry.location(), "cannot be shrunk, since then " + result.problem());
        }
        return result;
    }

    /** What takes the entry's place, once the passes have run; null if it stays as it is. */
    public @Nullable Content finish(Entry entry, byte[] original, byte[] optimized) throws ArchiveException {
        ProgramClass type = Objects.requireNonNull(classIn(entry));
        byte[] bytes;
        try {
            bytes = type.isPinned || (renamer == null && !thinsLines) ? optimized : finish(optimized, type, entry);
        } catch (RuntimeException e) {
            throw new ArchiveException(entry.location(), "cannot be shrunk: " + e);
        }
        String name = renamer == null ? type.name : renamer.naming().map(type.name);
        if (name.equals(type.name)) {
            return Arrays.equals(bytes, original) ? null : entry.pack(bytes);
        }
        return entry.pack(bytes).movedTo(Names.rootOf(entry) + name + ".class");
    }

    private byte[] finish(byte[] bytes, ProgramClass type, Entry entry) {
        ClassReader reader = new ClassReader(bytes);
        ClassNode node = new ClassNode();
        reader.accept(node, 0);
        if (thinsLines) {
            node.methods.forEach(Lines::thin);
        }
        ClassWriter writer = ClassEditor.writerFor(node, reader);
        node.accept(renamer == null ? writer : renamer.remapping(writer, node, type, entry.location()));
        return Compactor.compact(writer.toByteArray());
    }

    /** Files to write, by their paths. Each takes the place of an entry of that name, or comes after the last. */
    public Map<String, byte[]> filesFor(Container container) {
        return files.getOrDefault(container, Map.of());
    }

    /** Ask once all classes are finished. It is null if nothing was to be renamed. */
    public @Nullable String mapping() {
        return renamer == null ? null : renamer.mapping();
    }
}
