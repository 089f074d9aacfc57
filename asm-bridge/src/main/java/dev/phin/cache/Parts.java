package dev.phin.cache;

import dev.phin.archive.ClassPath;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.archive.Packed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The classes of one run, divided into parts, and what each part can learn of the others. */
public final class Parts {

    private final List<Part> all = new ArrayList<>();
    private final Map<String, List<Part>> holders = new HashMap<>();
    private final ClassPath classPath;

    /** The containers are in the order in which a class is looked for. */
    public Parts(List<Container> containers, Jars jars, ClassPath classPath) {
        this.classPath = classPath;
        for (Container container : containers) {
            Part whole = jars.partOf(container);
            Map<String, Part> byPackage = new HashMap<>();
            for (Entry entry : container.entries()) {
                String name = entry.className();
                if (name != null) {
                    Part part = whole != null
                            ? whole
                            : byPackage.computeIfAbsent(
                                    name.substring(0, name.lastIndexOf('/') + 1), _ -> new Part(container, false));
                    if (part.classes().isEmpty()) {
                        all.add(part);
                    }
                    part.classes().add(entry);
                    holders.computeIfAbsent(name, _ -> new ArrayList<>(1)).add(part);
                }
            }
        }
    }

    public List<Part> all() {
        return all;
    }

    /**
     * Stands for every definition of these classes outside the JDK, and for which of them are in the part's own
     * container, since only those are trusted. That a class is missing is a fact too.
     *
     * @return null if one of them is a file of its own, which may not be what it was when the run read it
     */
    public @Nullable String facts(Part asker, List<String> names) throws IOException {
        StringBuilder facts = new StringBuilder();
        Map<Part, Integer> numbers = new HashMap<>();
        for (String name : names) {
            for (Part holder : holders.getOrDefault(name, List.of())) {
                if (!Packed.isZip(holder.container())) {
                    return null;
                }
                if (numbers.putIfAbsent(holder, numbers.size()) == null) {
                    facts.append(holder.container().equals(asker.container()) ? "own " : "other ")
                            .append(holder.digest())
                            .append('=');
                }
                facts.append(numbers.get(holder)).append(' ');
            }
            String checksums = classPath.checksums(name);
            if (checksums == null) {
                return null;
            }
            facts.append(checksums).append('\n');
        }
        return Stamps.digest(facts.toString());
    }
}
