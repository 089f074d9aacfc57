package dev.phin.shrink.rename;

import dev.phin.shrink.merge.Groups;
import dev.phin.shrink.program.Families;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Remapper;

/**
 * Chooses the new names. Members that differ in their types share a name, so that a class has few to store, and the
 * classes that are used most get the shortest.
 */
public final class Naming {
    /** Where all classes go that can. No source code has it. */
    private static final String PACKAGE = "$";

    /** One case only, for file systems that ignore it. */
    private static final String CLASS_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789";

    private static final Pattern DEVICE = Pattern.compile("aux|con|nul|prn|(com|lpt)\\d");
    private static final int LETTERS = 26;

    /** No new name is longer in practice, so no longer one can be in the way. */
    private static final int SHORT = 4;

    private final Program program;
    private final Groups groups;
    private final Map<String, String> classes = new HashMap<>();
    private final Map<ProgramMember, String> members = new HashMap<>();

    private final Remapper remapper = remapper("", Map.of());

    /** For each class, the short names that it declares or inherits: new ones with their types, and old ones bare. */
    private final Map<ProgramClass, Set<String>> taken = new HashMap<>();

    public Naming(
            Program program,
            List<ProgramClass> kept,
            Families families,
            Groups groups,
            Predicate<ProgramClass> canMove) {
        this.groups = groups;
        this.program = program;
        nameClasses(kept, canMove);
        for (ProgramClass type : kept) {
            Set<String> names = taken.computeIfAbsent(groups.of(type).getFirst(), _ -> new HashSet<>());
            for (ProgramClass ancestor : type.ancestors()) {
                for (ProgramMember member : ancestor.members.values()) {
                    if (member.name.length() <= SHORT
                            && (ancestor.isLibrary
                                    || (member.isKept() && !families.of(member).isRenamed()))) {
                        names.add(member.name);
                    }
                }
            }
            taken.put(type, names);
        }
        List<ProgramClass> fromTheTop = new ArrayList<>(kept);
        fromTheTop.sort(Comparator.comparingInt(type -> type.ancestors().size()));
        for (ProgramClass type : fromTheTop) {
            for (ProgramMember member : type.members.values()) {
                if (member.isKept() && !members.containsKey(member)) {
                    ProgramMember first = groups.representative(member);
                    if (!members.containsKey(first)) {
                        name(families.of(first));
                    }
                    members.put(member, members.get(first));
                }
            }
        }
        taken.clear();
    }

    private void nameClasses(List<ProgramClass> kept, Predicate<ProgramClass> canMove) {
        Map<String, Integer> uses = new HashMap<>();
        Set<String> paths = new HashSet<>();
        program.classes().forEach(type -> paths.add(type.name.toLowerCase(Locale.ROOT)));
        kept.forEach(type -> type.mentions.forEach(name -> uses.merge(name, 1, Integer::sum)));
        Map<String, Integer> counts = new HashMap<>();
        for (ProgramClass type : kept.stream()
                .filter(it -> !it.keepsName && groups.of(it).getFirst().equals(it))
                .sorted(Comparator.comparingInt(it -> -uses.getOrDefault(it.name, 0)))
                .toList()) {
            String home = canMove.test(type) ? PACKAGE : type.packageName();
            String simple;
            String name;
            do {
                simple = spell(counts.merge(home, 1, Integer::sum) - 1, CLASS_LETTERS.length());
                name = home.isEmpty() ? simple : home + '/' + simple;
            } while (DEVICE.matcher(simple).matches()
                    || paths.contains(name.toLowerCase(Locale.ROOT))
                    || program.isProvided(name));
            for (ProgramClass merged : groups.of(type)) {
                classes.put(merged.name, name);
            }
        }
    }

    /** The names in order of length. Each starts with a letter. */
    private static String spell(int number, int radix) {
        StringBuilder name = new StringBuilder().append(CLASS_LETTERS.charAt(number % LETTERS));
        for (int rest = number / LETTERS; rest > 0; rest = (rest - 1) / radix) {
            name.append(CLASS_LETTERS.charAt((rest - 1) % radix));
        }
        return name.toString();
    }

    private void name(Families.Family family) {
        ProgramMember first = family.members.getFirst();
        String name = first.name;
        if (family.isRenamed()) {
            List<Set<String>> scopes = family.members.stream()
                    .flatMap(member -> member.owner.descendants().stream())
                    .distinct()
                    .map(taken::get)
                    .filter(Objects::nonNull)
                    .toList();
            // A proxy cannot have two methods that differ only in their results.
            String descriptor = first.isMethod()
                    ? remapper.mapMethodDesc(first.descriptor)
                    : ':' + remapper.mapDesc(first.descriptor);
            String types = first.isMethod() ? descriptor.substring(0, descriptor.indexOf(')')) : descriptor;
            int number = 0;
            do {
                name = spell(number++, LETTERS);
            } while (isTaken(name, name + types, scopes));
            for (Set<String> scope : scopes) {
                scope.add(name + types);
            }
        }
        for (ProgramMember member : family.members) {
            members.put(member, name);
        }
    }

    private static boolean isTaken(String name, String typed, List<Set<String>> scopes) {
        for (Set<String> scope : scopes) {
            if (scope.contains(typed) || scope.contains(name)) {
                return true;
            }
        }
        return false;
    }

    public String map(String internalName) {
        return classes.getOrDefault(internalName, internalName);
    }

    private String mapMember(String owner, String name, String descriptor) {
        ProgramClass type = name.charAt(0) == '<' ? null : program.find(owner);
        String key = type == null ? "" : ProgramMember.key(name, descriptor);
        for (ProgramClass ancestor : type == null ? List.<ProgramClass>of() : type.ancestors()) {
            String renamed = members.get(ancestor.members.get(key));
            if (renamed != null) {
                return renamed;
            }
        }
        return name;
    }

    /** It also knows the new names of the methods that the passes have added to one class. */
    public Remapper remapper(String home, Map<String, String> added) {
        return new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String name) {
                return Naming.this.map(name);
            }

            @Override
            public String mapInnerClassName(String name, @Nullable String owner, String simple) {
                return simple;
            }

            @Override
            public String mapFieldName(String owner, String name, String descriptor) {
                return mapMember(owner, name, descriptor);
            }

            @Override
            public String mapMethodName(String owner, String name, String descriptor) {
                String helper = owner.equals(home) ? added.get(name) : null;
                return helper == null ? mapMember(owner, name, descriptor) : helper;
            }

            @Override
            public String mapInvokeDynamicMethodName(
                    String name, String descriptor, Handle bootstrap, Object... arguments) {
                return bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                                && arguments[0] instanceof Type method
                        ? mapMember(Type.getReturnType(descriptor).getInternalName(), name, method.getDescriptor())
                        : name;
            }
        };
    }
}
