package dev.phin.shrink;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.runtime.Guard;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What shrinking does to the inputs. All of it must be applied, since the rest no longer works without. Any thread may ask. */
public final class ProgramEdits {
    private final Program program;
    private final Guards guards;
    private final Platforms platforms;
    private final boolean keepsKotlinMetadata;
    private final Map<Container, Map<String, byte[]>> files = new HashMap<>();

    ProgramEdits(
            Program program, Guards guards, Platforms platforms, List<Container> writable, boolean keepsKotlinMetadata)
            throws IOException {
        this.keepsKotlinMetadata = keepsKotlinMetadata;
        this.program = program;
        this.guards = guards;
        this.platforms = platforms;
        Entry earlier = program.resources().stream()
                .filter(entry -> entry.name().endsWith(Guard.TABLE))
                .findFirst()
                .orElse(null);
        byte[] table = guards.table(program, earlier == null ? new byte[0] : earlier.read());
        for (Container container : writable) {
            String guard = guards.nameIn(container);
            if (guard != null) {
                add(container, rootOf(container, guard) + guard + ".class", guards.classFile(container));
            }
        }
        if (earlier != null) {
            add(earlier.container(), earlier.name(), table);
        } else if (!files.isEmpty()) {
            Container home = writable.getFirst();
            add(
                    home,
                    (home.entries().stream().anyMatch(entry -> entry.name().startsWith("WEB-INF/"))
                                    ? "WEB-INF/classes/"
                                    : "")
                            + Guard.TABLE,
                    table);
        }
    }

    /** Where the classes of that package start, outside any version's folder. */
    private static String rootOf(Container container, String guard) {
        for (Entry entry : container.entries()) {
            String name = entry.className();
            if (name != null && Names.packageOf(name).equals(Names.packageOf(guard))) {
                return entry.name()
                        .substring(0, entry.name().length() - (name + ".class").length())
                        .replaceFirst("META-INF/versions/\\d+/$", "");
            }
        }
        return "";
    }

    private void add(Container container, String name, byte[] content) {
        files.computeIfAbsent(container, _ -> new TreeMap<>()).put(name, content);
    }

    public boolean removes(Entry entry) {
        String name = entry.className();
        ProgramClass type = name == null ? null : program.find(name);
        return type == null ? platforms.excludes(entry.name()) : !type.isKept() && type.entries.contains(entry);
    }

    /** The new form of a class that stays. */
    public byte[] apply(Entry entry, byte[] bytes) throws ArchiveException {
        ProgramClass type = program.find(String.valueOf(entry.className()));
        try {
            return type == null || !type.entries.contains(entry)
                    ? bytes
                    : Pruner.prune(bytes, program, type, guards, keepsKotlinMetadata);
        } catch (RuntimeException e) {
            throw new ArchiveException(entry.location(), "cannot be shrunk: " + e);
        }
    }

    /** Files to write, by their paths. Each takes the place of an entry of that name, or comes after the last. */
    public Map<String, byte[]> filesFor(Container container) {
        return files.getOrDefault(container, Map.of());
    }
}
