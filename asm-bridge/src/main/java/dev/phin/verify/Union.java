package dev.phin.verify;

import static dev.phin.verify.Types.OBJECT;

import dev.phin.hierarchy.Assignability;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Classes that meet in a slot and whose common superclass is hidden by a missing class, or arrays of them. It gathers
 * what its uses demand, from which {@link Unions} names it.
 */
final class Union {
    /** Empty for an array. */
    final SortedSet<String> classes;
    /** For an array, the union of its components. */
    final @Nullable Union component;

    final Set<String> demands = new TreeSet<>();
    /** The larger unions that it flows into. */
    final Set<Union> successors = new LinkedHashSet<>();

    @Nullable
    String name;

    private final Unions owner;
    private @Nullable Union array;

    Union(Unions owner, SortedSet<String> classes, @Nullable Union component) {
        this.owner = owner;
        this.classes = classes;
        this.component = component;
    }

    static boolean holdsReferences(Object type) {
        return type instanceof Union union ? union.component != null : Assignability.holdsReferences((String) type);
    }

    static Object component(Object array) {
        if (array instanceof Union union && union.component != null) {
            return union.component;
        }
        return Assignability.component((String) array);
    }

    static Object arrayOf(Object component) {
        if (!(component instanceof Union union)) {
            return Types.arrayOf((String) component);
        }
        if (union.array == null) {
            union.array = new Union(union.owner, new TreeSet<>(), union);
        }
        return union.array;
    }

    /** Notes a use as the given type. Returns false if that cannot be right. */
    boolean demand(String type, Rules rules) {
        if (type.equals(OBJECT)) {
            return true;
        }
        if (component != null) {
            return Assignability.holdsReferences(type)
                    ? component.demand(Assignability.component(type), rules)
                    : rules.isAssignable("[Ljava/lang/Object;", type);
        }
        for (String member : classes) {
            if (!rules.isAssignable(member, type)) {
                return false;
            }
        }
        demands.add(type);
        return true;
    }

    void demandReceiver(String memberOwner, String member, String descriptor) {
        if (component == null) {
            owner.demandReceiver(this, memberOwner, member, descriptor);
        }
    }

    void noteInterface(String type) {
        owner.interfaces.add(type);
    }

    @Override
    public String toString() {
        return component == null ? String.join(" or ", classes) : "an array of " + component;
    }
}
