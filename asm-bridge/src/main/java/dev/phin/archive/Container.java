package dev.phin.archive;

import dev.phin.hierarchy.ClassSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An archive, a directory or a lone class file. As a source it offers its own classes, not those of nested jars. */
public abstract class Container implements ClassSource {
    private final String location;
    final List<Entry> entries = new ArrayList<>();
    private final Map<String, List<Entry>> byClassName = new HashMap<>();

    /** Decides what a copy of a container holds. It is asked about each entry once, in order. */
    public interface Editor {
        /** The new content, or null to keep the entry as it is. */
        @Nullable
        Content edit(Entry entry) throws IOException;

        /** New files to come after the last entry, by their paths. It is asked once all entries are edited. */
        default Map<String, byte[]> additions() {
            return Map.of();
        }
    }

    Container(String location) {
        this.location = location;
    }

    /** How messages name it. */
    public final String location() {
        return location;
    }

    public final List<Entry> entries() {
        return entries;
    }

    /** This container and all that are nested in it, outermost first. */
    public final List<Container> tree() {
        List<Container> tree = new ArrayList<>(List.of(this));
        for (Entry entry : entries) {
            if (entry.nested != null) {
                tree.addAll(entry.nested.tree());
            }
        }
        return tree;
    }

    /** The bytes that it takes on disk. */
    public abstract long size();

    /**
     * Writes an edited copy to a path that does not exist yet.
     *
     * @param overOriginal whether the copy is to replace the original, so that a directory needs only what changed
     * @return whether anything was edited
     */
    public abstract boolean write(Path copy, Editor editor, boolean overOriginal) throws IOException;

    /** Call once the entries have their class names. */
    final void indexClasses() {
        for (Entry entry : entries) {
            if (entry.className != null) {
                List<Entry> earlier = byClassName.putIfAbsent(entry.className, List.of(entry));
                if (earlier != null) {
                    List<Entry> all = earlier instanceof ArrayList ? earlier : new ArrayList<>(earlier);
                    all.add(entry);
                    byClassName.put(entry.className, all);
                }
            }
        }
    }

    /** The entries that hold a version of the class. */
    public final List<Entry> entriesOf(String internalName) {
        return byClassName.getOrDefault(internalName, List.of());
    }

    @Override
    public final List<byte[]> find(String internalName) {
        List<Entry> found = entriesOf(internalName);
        List<byte[]> versions = new ArrayList<>(found.size());
        try {
            for (Entry entry : found) {
                versions.add(entry.read());
            }
        } catch (ArchiveException e) {
            throw new UncheckedIOException(e);
        }
        return versions;
    }
}
