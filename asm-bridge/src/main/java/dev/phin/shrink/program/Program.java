package dev.phin.shrink.program;

import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;

/** Every class of the inputs, linked to its supertypes, and the libraries' classes as they are asked for. */
public final class Program {
    /** Where the JDK has classes, so that one of the program might be shadowed. */
    private static final Pattern PLATFORM = Pattern.compile("(javax?|jdk|sun|com/sun|org/(w3c|xml|ietf)|netscape)/.*");

    private final Map<String, ProgramClass> classes = new LinkedHashMap<>();
    private final Map<String, ProgramClass> libraries = new HashMap<>();
    private final List<Entry> resources = new ArrayList<>();
    private final ClassIndex jdk;
    private final ClassSource provided;

    /** Takes the summaries in the order of the inputs. */
    public Program(List<ProgramClass> summaries, List<Container> containers, ClassIndex jdk, ClassSource provided) {
        this.jdk = jdk;
        this.provided = provided;
        for (ProgramClass summary : summaries) {
            ProgramClass known = classes.putIfAbsent(summary.name, summary);
            if (known != null) {
                known.merge(summary);
            }
        }
        for (ProgramClass type : classes.values()) {
            link(type);
            type.isOpen = PLATFORM.matcher(type.name).matches()
                    && !jdk.inAnyRelease(type.name).isEmpty();
            type.isPinned |= type.isOpen;
        }
        for (Container container : containers) {
            for (Entry entry : container.entries()) {
                if (entry.className() == null && entry.nested() == null && entry.isFile()) {
                    resources.add(entry);
                }
            }
        }
    }

    public Collection<ProgramClass> classes() {
        return classes.values();
    }

    /** The files that are neither classes nor archives. */
    public List<Entry> resources() {
        return resources;
    }

    /** The program's own class of that name. */
    public @Nullable ProgramClass find(String name) {
        return classes.get(name);
    }

    /** The method that a local or anonymous class stands in. */
    public List<ProgramMember> enclosingMethodsOf(ProgramClass type) {
        List<ProgramMember> found = new ArrayList<>(0);
        for (ClassNode version : type.versions) {
            ProgramClass outer = version.outerMethod == null ? null : classes.get(version.outerClass);
            ProgramMember method = outer == null
                    ? null
                    : outer.members.get(ProgramMember.key(version.outerMethod, version.outerMethodDesc));
            if (method != null) {
                found.add(method);
            }
        }
        return found;
    }

    public boolean isRemoved(String name) {
        ProgramClass type = classes.get(name);
        return type != null && !type.isKept();
    }

    /** The version of class file from which on each JDK has the class. */
    public int firstVersionWith(String name) {
        return jdk.firstVersionWith(name);
    }

    public boolean isProvided(String name) {
        return !provided.find(name).isEmpty();
    }

    /** The class of that name, wherever it is. One that is missing is open, and has no members. */
    public ProgramClass resolve(String name) {
        ProgramClass type = classes.get(name);
        type = type == null ? libraries.get(name) : type;
        if (type == null) {
            type = new ProgramClass(name, true);
            libraries.put(name, type);
            List<byte[]> definitions = new ArrayList<>(jdk.inAnyRelease(name));
            // The JDK's internals, and a provided jar, may be different where the program runs.
            type.isOpen = !jdk.isPublished(name);
            definitions.addAll(provided.find(name));
            for (byte[] definition : definitions) {
                try {
                    type.merge(ClassSummary.ofLibrary(name, definition));
                } catch (RuntimeException unreadable) {
                    type.isOpen = true;
                }
            }
            link(type);
        }
        return type;
    }

    private void link(ProgramClass type) {
        for (ClassNode version : type.versions) {
            if (version.superName != null) {
                link(type, version.superName, type.superclasses);
            }
            for (String name : version.interfaces) {
                link(type, name, type.interfaces);
            }
        }
    }

    private void link(ProgramClass type, String name, List<ProgramClass> supertypes) {
        ProgramClass supertype = resolve(name);
        if (!supertypes.contains(supertype)) {
            supertypes.add(supertype);
            supertype.subtypes.add(type);
        }
    }
}
