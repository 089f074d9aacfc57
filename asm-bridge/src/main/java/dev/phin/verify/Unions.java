package dev.phin.verify;

import static dev.phin.verify.Types.OBJECT;

import dev.phin.hierarchy.Assignability;
import dev.phin.hierarchy.ClassHierarchy;
import dev.phin.ir.Answer;
import dev.phin.ir.Member;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Joins the types of one method where paths meet, and names each join without guessing. */
final class Unions {
    /** Types that the method calls with {@code invokeinterface}. */
    final Set<String> interfaces = new HashSet<>();

    private final String self;
    private final ClassHierarchy hierarchy;
    private final Assignability assignability;
    private final Map<Set<String>, Union> all = new LinkedHashMap<>();

    Unions(String self, ClassHierarchy hierarchy) {
        this.self = self;
        this.hierarchy = hierarchy;
        assignability = hierarchy.assignability();
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    Object join(Object a, Object b) {
        if (a.equals(b)) {
            return a;
        }
        if (!Types.isObject(a) || !Types.isObject(b)) {
            return Types.TOP;
        }
        if (a == Types.NULL || b == Types.NULL) {
            return a == Types.NULL ? b : a;
        }
        if (Union.holdsReferences(a) && Union.holdsReferences(b)) {
            return Union.arrayOf(join(Union.component(a), Union.component(b)));
        }
        if (!isClass(a) || !isClass(b)) {
            return OBJECT;
        }
        if (a instanceof String first && b instanceof String second) {
            String common = assignability.commonSuperclass(first, second);
            if (common != null) {
                return common;
            }
        }
        SortedSet<String> classes = new TreeSet<>(classes(a));
        classes.addAll(classes(b));
        return all.computeIfAbsent(classes, key -> new Union(this, classes, null));
    }

    /** Is it one or more classes below Object, and no array? */
    static boolean isClass(Object type) {
        return type instanceof Union union
                ? union.component == null
                : type instanceof String name && name.charAt(0) != '[' && !name.equals(OBJECT);
    }

    static Set<String> classes(Object type) {
        return type instanceof Union union ? union.classes : Set.of((String) type);
    }

    /** Notes that a settled type flows into another, whose name must therefore fit its own. */
    void connect(Object from, Object to) {
        if (from instanceof Union source && to instanceof Union target && source != target) {
            if (source.component != null && target.component != null) {
                connect(source.component, target.component);
            } else {
                source.successors.add(target);
            }
        }
    }

    void demandReceiver(Union receiver, String owner, String name, String descriptor) {
        if (hierarchy.needsOwnReceiver(new Member(owner, name, descriptor, false)) == Answer.YES) {
            receiver.demands.add(self);
        }
    }

    /** Names the larger unions first, since the smaller ones flow into them. */
    void nameAll() {
        List<Union> unions = new ArrayList<>(all.values());
        unions.sort(Comparator.comparingInt(union -> -union.classes.size()));
        for (Union union : unions) {
            boolean blocked = false;
            for (Union successor : union.successors) {
                if (successor.name == null) {
                    blocked = true;
                } else if (!successor.name.equals(OBJECT)) {
                    union.demands.add(successor.name);
                }
            }
            union.name = blocked ? null : sharpestDemand(union);
        }
    }

    /** The name for a frame, or null if the uses demand several classes and nothing says which is the subclass. */
    static @Nullable String nameOf(Union union) {
        if (union.component == null) {
            return union.name;
        }
        String component = nameOf(union.component);
        return component == null ? null : Types.arrayOf(component);
    }

    private @Nullable String sharpestDemand(Union union) {
        List<String> classes = new ArrayList<>();
        for (String demand : union.demands) {
            if (union.classes.contains(demand)) {
                return demand; // its own values reach every other use
            }
            if (!interfaces.contains(demand) && !assignability.isLikelyInterface(demand)) {
                classes.add(demand);
            }
        }
        if (classes.isEmpty()) {
            return union.demands.size() == 1 ? union.demands.iterator().next() : OBJECT; // passes as any interface
        }
        for (String candidate : classes) {
            if (classes.stream().allMatch(other -> assignability.likelyExtends(candidate, other))) {
                return candidate;
            }
        }
        return null;
    }
}
