package dev.phin.shrink.merge;

import dev.phin.archive.Entry;
import dev.phin.shrink.edit.Hazards;
import dev.phin.shrink.program.Families;
import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Chooses the classes to merge: holders of static members, and small classes with like supertypes and overrides. */
public final class Groups implements Opcodes {

    private static final int DISPATCH = 20;
    private static final int CASE = 4;

    /** An allocation grows by the instruction that pushes the id. */
    private static final int PUSH = 2;

    /** A class is loaded and verified whole, so a group is kept small. */
    private static final int MOST_CODE = 8000;

    private static final int MOST_CLASSES = 32;

    /** The fields that an object may have to carry for the others of its group. */
    private static final int MOST_SPARE_FIELDS = 3;

    private final Families families;
    private final Map<ProgramClass, List<ProgramClass>> groups = new HashMap<>();

    /** The classes that code tells from others, and those that tell apart two members which keep one name. */
    private final Set<ProgramClass> distinct = new HashSet<>();

    /** A group as it fills up. */
    private final class Draft {
        final List<ProgramClass> classes = new ArrayList<>();
        final Map<String, Integer> sizes = new HashMap<>();
        final Set<String> fields = new HashSet<>();
        int fewestFields = Integer.MAX_VALUE;
        int code;

        boolean add(ProgramClass type) {
            Map<String, Integer> shared = sharedMethods(type);
            Set<String> own = slotsOf(type).keySet();
            int allFields = fields.size()
                    + (int) own.stream().filter(it -> !fields.contains(it)).count();
            int size = type.members.values().stream()
                    .filter(Item::isKept)
                    .mapToInt(Groups::sizeOf)
                    .sum();
            boolean fits = classes.size() < MOST_CLASSES
                    && code + size <= MOST_CODE
                    && allFields <= Math.min(fewestFields, own.size()) + MOST_SPARE_FIELDS
                    && shared.entrySet().stream()
                            .allMatch(it -> DISPATCH + sizes.getOrDefault(it.getKey(), 0) + it.getValue()
                                    <= Hazards.HOT_INLINE_LIMIT);
            if (fits) {
                classes.add(type);
                shared.forEach((key, bytes) -> sizes.merge(key, bytes, Integer::sum));
                fields.addAll(own);
                fewestFields = Math.min(fewestFields, own.size());
                code += size;
            }
            return fits;
        }
    }

    private Groups(Families families) {
        this.families = families;
    }

    public static Groups none() {
        return new Groups(new Families(List.of()));
    }

    /** Of the classes that are movable, it merges those that nothing else holds back. */
    public static Groups choose(
            Program program,
            List<ProgramClass> kept,
            Families families,
            Hazards hazards,
            Predicate<ProgramClass> movable) {
        Groups groups = new Groups(families);
        groups.fill(program, kept, hazards, movable);
        return groups;
    }

    private void fill(Program program, List<ProgramClass> kept, Hazards hazards, Predicate<ProgramClass> movable) {
        findDistinct(program, kept);
        Map<List<Object>, List<Draft>> drafts = new LinkedHashMap<>();
        for (ProgramClass type :
                kept.stream().sorted(Comparator.comparing(it -> it.name)).toList()) {
            if (!distinct.contains(type) && isMergeable(type, hazards) && movable.test(type)) {
                List<Draft> open = drafts.computeIfAbsent(shapeOf(type), _ -> new ArrayList<>());
                if (open.reversed().stream().limit(MOST_CLASSES).noneMatch(draft -> draft.add(type))) {
                    open.add(new Draft());
                    open.getLast().add(type);
                }
            }
        }
        drafts.values().stream()
                .flatMap(List::stream)
                .filter(draft -> draft.classes.size() > 1)
                .forEach(draft -> draft.classes.forEach(type -> groups.put(type, draft.classes)));
    }

    private void findDistinct(Program program, List<ProgramClass> kept) {
        Set<ProgramClass> compared = new HashSet<>();
        for (ProgramClass type : kept) {
            long constructors = type.members.values().stream()
                    .filter(it -> it.isKept() && it.isConstructor())
                    .count();
            for (ProgramMember member : type.members.values()) {
                if (member.isKept()
                        && (member.isConstructor()
                                ? constructors > 1
                                : !families.of(member).isRenamed())) {
                    member.types(false).forEach(name -> distinct.add(program.resolve(name)));
                }
                for (Reference reference : member.isReached ? member.references : List.<Reference>of()) {
                    switch (reference.kind()) {
                        case TYPE_TEST -> distinct.add(program.resolve(reference.owner()));
                        case CLASS_TEST -> compared.add(program.resolve(reference.owner()));
                        default -> {}
                    }
                }
            }
        }
        compared.forEach(type -> distinct.addAll(type.isLibrary ? List.of() : type.descendants()));
    }

    private boolean isMergeable(ProgramClass type, Hazards hazards) {
        if (type.keepsName
                || type.isObserved
                || type.versions.size() > 1
                || type.is(ACC_INTERFACE | ACC_ENUM | ACC_RECORD)
                || type.members.containsKey("<clinit>:()V")
                || type.descendants().stream().skip(1).anyMatch(Item::isKept)
                || type.ancestors().stream().anyMatch(it -> it.isOpen || it.name.equals("java/lang/Throwable"))) {
            return false;
        }
        List<ProgramMember> members =
                type.members.values().stream().filter(Item::isKept).toList();
        List<ProgramMember> constructors =
                members.stream().filter(ProgramMember::isConstructor).toList();
        return (type.isInstantiated
                        ? constructors.size() == 1 && takesId(constructors.getFirst())
                        : constructors.isEmpty())
                && members.stream().allMatch(member -> canMove(member) && !hazards.isWatched(member))
                && hazards.alwaysLinks(type);
    }

    private static boolean takesId(ProgramMember constructor) {
        return !constructor.hasHiddenUsers
                && Type.getArgumentCount(constructor.descriptor) < 100
                && constructor.users.stream().allMatch(user -> Hazards.mayGrow(user, PUSH));
    }

    private boolean canMove(ProgramMember member) {
        if (member.isObserved || (member.isMethod() && member.is(ACC_NATIVE | ACC_ABSTRACT))) {
            return false;
        }
        boolean locksItsClass = member.isMethod() && member.is(ACC_STATIC) && member.is(ACC_SYNCHRONIZED);
        return member.isConstructor()
                || (isInherited(member)
                        ? member.isOverridable() && member.owner.isInstantiated
                        : families.of(member).isRenamed() && !locksItsClass);
    }

    private static int sizeOf(ProgramMember member) {
        return member.codeSize
                + (member.bridgesTo != null && member.bridgesTo.isInlined ? member.bridgesTo.codeSize : 0);
    }

    private boolean isInherited(ProgramMember member) {
        return families.of(member).isOfLibrary || families.of(member).members.size() > 1;
    }

    /** The methods that all of a group will have as one, and what this class adds to each. */
    private Map<String, Integer> sharedMethods(ProgramClass type) {
        Map<String, Integer> sizes = new TreeMap<>();
        for (ProgramMember member : type.members.values()) {
            if (member.isKept() && (member.isConstructor() || isInherited(member))) {
                sizes.put(member.isConstructor() ? member.name : member.key, sizeOf(member) + CASE);
            }
        }
        return sizes;
    }

    private List<Object> shapeOf(ProgramClass type) {
        Entry entry = type.entries.getFirst();
        List<ProgramClass> interfaces =
                type.interfaces.stream().filter(it -> !isSilent(it)).toList();
        Set<String> overrides = new HashSet<>();
        for (ProgramMember method : type.members.values()) {
            boolean isExpected = Stream.concat(type.superclasses.stream(), interfaces.stream())
                    .flatMap(it -> it.ancestors().stream())
                    .anyMatch(it -> it.members.containsKey(method.key));
            if (method.isKept()
                    && method.isOverridable()
                    && isInherited(method)
                    && (isExpected || method.is(ACC_SYNCHRONIZED))) {
                overrides.add(method.key + (method.access & ACC_SYNCHRONIZED));
            }
        }
        return List.of(
                entry.container(),
                Names.rootOf(entry),
                type.versions.getFirst().version,
                type.superclasses,
                interfaces,
                overrides);
    }

    /** Would nothing notice if one more class implemented it? */
    private boolean isSilent(ProgramClass implemented) {
        return implemented.ancestors().stream()
                .filter(ProgramClass::isInterface)
                .noneMatch(it -> it.isLibrary
                        || it.isObserved
                        || distinct.contains(it)
                        || it.members.values().stream().anyMatch(method -> method.isKept() && method.codeSize > 0));
    }

    /** The instance fields, each by a key that the classes of a group may have in common. */
    private static Map<String, ProgramMember> slotsOf(ProgramClass type) {
        Map<String, ProgramMember> slots = new HashMap<>();
        for (ProgramMember field : type.members.values()) {
            if (field.isKept() && !field.isMethod() && !field.is(ACC_STATIC)) {
                String key = field.descriptor + (field.access & (ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT));
                while (slots.putIfAbsent(key, field) != null) {
                    key += '+';
                }
            }
        }
        return slots;
    }

    /** The classes that become one with this, itself included. A class's place in the list is its id. */
    public List<ProgramClass> of(ProgramClass type) {
        return groups.getOrDefault(type, List.of(type));
    }

    /** The member whose place this one takes: the first of its group's fields that hold the same kind of value. */
    public ProgramMember representative(ProgramMember member) {
        if (member.isMethod() || !groups.containsKey(member.owner)) {
            return member;
        }
        return slotsOf(member.owner).entrySet().stream()
                .filter(slot -> slot.getValue().equals(member))
                .flatMap(slot ->
                        of(member.owner).stream().map(type -> slotsOf(type).get(slot.getKey())))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(member);
    }
}
