package dev.phin.shrink;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Container;
import dev.phin.archive.Content;
import dev.phin.archive.Entry;
import dev.phin.engine.ClassOptimizer;
import dev.phin.engine.ClassResult;
import dev.phin.shrink.edit.ClassEditor;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What shrinking does to the inputs. All of it must be applied, since the rest no longer works without. Any thread may ask. */
public final class ProgramEdits {
    private final Program program;
    private final ClassEditor editor;
    private final Platforms platforms;
    private final Map<Container, Map<String, byte[]>> files;
    private final Finisher finisher;

    /** What the passes made of the classes that are merged. Their host needs it too, whichever is asked for first. */
    private final Map<ProgramClass, ClassResult> merged = new ConcurrentHashMap<>();

    ProgramEdits(
            Program program,
            ClassEditor editor,
            Finisher finisher,
            Platforms platforms,
            Map<Container, Map<String, byte[]>> files) {
        this.program = program;
        this.editor = editor;
        this.finisher = finisher;
        this.platforms = platforms;
        this.files = files;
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
        ProgramClass type = Objects.requireNonNull(classIn(entry));
        List<ProgramClass> group = finisher.groupOf(type);
        if (group.size() == 1) {
            return optimizeAlone(entry, original, engine);
        }
        for (ProgramClass each : group.getFirst().equals(type) ? group : List.of(type)) {
            synchronized (each) {
                if (!merged.containsKey(each)) {
                    Entry file = each.entries.getFirst();
                    merged.put(each, optimizeAlone(file, file.read(), engine));
                }
            }
        }
        return Objects.requireNonNull(merged.get(type));
    }

    private ClassResult optimizeAlone(Entry entry, byte[] original, ClassOptimizer engine) throws ArchiveException {
        ClassResult result = engine.optimize(apply(entry, original));
        if (result.problem() != null && engine.optimize(original).problem() == null) {
            throw new ArchiveException(entry.location(), "cannot be shrunk, since then " + result.problem());
        }
        return result;
    }

    /** What takes the entry's place, once the passes have run; null if it stays as it is. */
    public @Nullable Content finish(Entry entry, byte[] original, byte[] optimized) throws ArchiveException {
        ProgramClass type = Objects.requireNonNull(classIn(entry));
        List<ProgramClass> group = finisher.groupOf(type);
        if (!group.getFirst().equals(type)) {
            return Content.REMOVED;
        }
        byte[] bytes;
        try {
            List<byte[]> parts = group.size() == 1
                    ? List.of(optimized)
                    : group.stream()
                            .map(it -> Objects.requireNonNull(merged.get(it)).bytes())
                            .toList();
            bytes = finisher.finish(group, parts, entry.location());
        } catch (RuntimeException e) {
            throw new ArchiveException(entry.location(), "cannot be shrunk: " + e);
        }
        String name = finisher.nameOf(type);
        if (name.equals(type.name)) {
            return Arrays.equals(bytes, original) ? null : entry.pack(bytes);
        }
        return entry.pack(bytes).movedTo(Names.rootOf(entry) + name + ".class");
    }

    /** Files to write, by their paths. Each takes the place of an entry of that name, or comes after the last. */
    public Map<String, byte[]> filesFor(Container container) {
        return files.getOrDefault(container, Map.of());
    }

    /** Ask once all classes are finished. It is null if nothing was to be renamed. */
    public @Nullable String mapping() {
        return finisher.mapping();
    }
}
