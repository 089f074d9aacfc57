package dev.phin.hierarchy;

import static dev.phin.hierarchy.ClassHierarchy.OBJECT;

import dev.phin.hierarchy.Header.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the JVM learns, and which classes it loads, while it verifies one input class.
 *
 * <p>To check a source against a target HotSpot loads the target and, unless that is an interface, the source. If the
 * input links, each pair that it checks holds, so pairs can be chained even when their classes are missing here: a
 * chain that ends in a class runs through classes only, and one that ends in an interface loads nothing else.
 *
 * <p>Types are internal names or array descriptors.
 */
public final class Assignability {
    private enum Stance {
        ASSUME,
        DOUBT,
        PROVE
    }

    private final Supertypes types;
    private final Map<String, Set<String>> targets = new HashMap<>();
    private final Set<String> mergedClasses = new HashSet<>();
    private @Nullable Set<String> loaded;

    Assignability(Supertypes types) {
        this.types = types;
    }

    /** Notes that the input needs this pair. Returns false if it cannot hold, whatever the missing classes are. */
    public boolean assume(String from, String to) {
        return check(from, to, Stance.ASSUME);
    }

    /** Could the pair hold, on some JDK and with some dependencies? */
    public boolean mayHold(String from, String to) {
        return check(from, to, Stance.DOUBT);
    }

    /** Does the pair hold wherever the input links, with no class loaded that might be missing there? */
    public boolean holds(String from, String to) {
        return check(from, to, Stance.PROVE);
    }

    private boolean check(String from, String to, Stance stance) {
        if (from.equals(to) || to.equals(OBJECT)) {
            return true;
        }
        if (isArray(to)) {
            return holdsReferences(from) && holdsReferences(to) && check(component(from), component(to), stance);
        }
        if (isArray(from)) {
            return isArrayInterface(to);
        }
        Set<String> known = targets.get(from);
        if (known != null && known.contains(to)) {
            return true;
        }
        if (stance == Stance.PROVE) {
            return isLoadedInterface(to) || reaches(from, to);
        }
        if (isRefuted(from, to)) {
            return false;
        }
        if (stance == Stance.ASSUME) {
            if (known == null) {
                known = new HashSet<>(4);
                targets.put(from, known);
            }
            known.add(to);
            loaded = null;
        }
        return true;
    }

    /** Notes that the inferring verifier loads this class to merge it with another. */
    public void assumeLoaded(String name) {
        mergedClasses.add(name);
        loaded = null;
    }

    /** Is the class there wherever the input links? */
    public boolean isLoaded(String name) {
        return name.equals(types.self.name()) || types.isPlatform(name) || loaded().contains(name);
    }

    /** Is the pair false on every JDK and with any dependencies? */
    private boolean isRefuted(String from, String to) {
        Header target = types.trusted(to);
        if (target == null || target.isInterface() || !isStable(target)) {
            return false;
        }
        List<String> chain = types.chain(from);
        if (chain.contains(to) || !Supertypes.isWhole(chain)) {
            return false;
        }
        for (String name : chain) {
            Header header = types.trusted(name);
            if (header == null || !isStable(header)) {
                return false;
            }
        }
        return true;
    }

    /** The nearest superclass of two classes, or null if it takes a dependency or a missing class to tell. */
    public @Nullable String commonSuperclass(String a, String b) {
        List<String> above = types.chain(a);
        for (String name : types.chain(b)) {
            if (above.contains(name)) {
                return name;
            }
        }
        return null;
    }

    /** Is one class the other, or below it, as the class path has them today? */
    public boolean likelyExtends(String sub, String sup) {
        return types.likelyChain(sub).contains(sup);
    }

    /** Is it an interface as the class path has it today? */
    public boolean isLikelyInterface(String name) {
        Header header = types.likely(name);
        return header != null && header.isInterface();
    }

    /** The JDK's internal classes move about between releases. */
    private static boolean isStable(Header header) {
        return header.origin() == Origin.INPUT || header.name().startsWith("java/");
    }

    private boolean isLoadedInterface(String name) {
        if (types.self.interfaces().contains(name)) {
            return true;
        }
        Header header = types.trusted(name);
        return header != null && header.isInterface() && isLoaded(name);
    }

    private boolean reaches(String from, String to) {
        List<String> work = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        work.add(OBJECT); // whatever took an Object is an interface
        work.add(from);
        while (!work.isEmpty()) {
            String at = work.removeLast();
            if (at.equals(to)) {
                return true;
            }
            if (seen.add(at)) {
                work.addAll(targets.getOrDefault(at, Set.of()));
                Header header = types.trusted(at);
                if (header != null && header.superName() != null && isLoaded(at)) {
                    work.add(header.superName());
                }
            }
        }
        return false;
    }

    private Set<String> loaded() {
        if (loaded != null) {
            return loaded;
        }
        Set<String> roots = new HashSet<>(mergedClasses);
        roots.add(types.self.name());
        for (Map.Entry<String, Set<String>> pairs : targets.entrySet()) {
            for (String to : pairs.getValue()) {
                roots.add(to);
                Header header = types.trusted(to);
                if (header != null && !header.isInterface()) {
                    roots.add(pairs.getKey());
                }
            }
        }
        Set<String> all = new HashSet<>();
        for (String root : roots) {
            if (!all.contains(root)) {
                all.addAll(types.closure(root, false));
            }
        }
        loaded = all;
        return all;
    }

    private static boolean isArray(String type) {
        return type.charAt(0) == '[';
    }

    static boolean isArrayInterface(String name) {
        return name.equals("java/lang/Cloneable") || name.equals("java/io/Serializable");
    }

    /** Is it an array of objects or of arrays? */
    public static boolean holdsReferences(String type) {
        return isArray(type) && (type.charAt(1) == 'L' || type.charAt(1) == '[');
    }

    /** The component of an array that {@linkplain #holdsReferences holds references}. */
    public static String component(String array) {
        return array.charAt(1) == 'L' ? array.substring(2, array.length() - 1) : array.substring(1);
    }
}
