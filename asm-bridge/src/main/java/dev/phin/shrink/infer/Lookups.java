package dev.phin.shrink.infer;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.Inst;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.program.Reference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Keeps what each lookup can find, and notes those that could find anything. */
final class Lookups {
    /** These say nothing about a class. */
    private static final Set<String> NO_BOUNDS =
            Set.of("java/lang/Object", "java/io/Serializable", "java/lang/Cloneable", "java/lang/Comparable");

    /** The members that are looked up in classes that could be any. */
    final Map<Glob, Reason> methodNames = new LinkedHashMap<>();

    final Map<Glob, Reason> fieldNames = new LinkedHashMap<>();

    /** Those of these names that have unknown parts. */
    private final Set<Glob> methodPatterns = new HashSet<>();

    private final Set<Glob> fieldPatterns = new HashSet<>();

    /** The names of the program's members that match any of them. */
    private final Set<String> matchedMethods = new HashSet<>();

    private final Set<String> matchedFields = new HashSet<>();

    /** The classes in which each lookup has been made. */
    private final Map<List<Object>, Set<ProgramClass>> made = new HashMap<>();

    /** What each call was last given, if all of that was known exactly. */
    private final IdentityHashMap<Inst, List<Set<Glob>>> settled = new IdentityHashMap<>();

    final Map<String, Reason> services = new LinkedHashMap<>();
    final Map<ProgramClass, Reason> deserialized = new LinkedHashMap<>();

    /** The sites where a name can come from outside. */
    final Set<Lookup.Site> open = new LinkedHashSet<>();

    private final Facts facts;
    private final Shapes shapes;
    private final Bodies bodies;
    private final ValueTracker values;
    private final Map<Glob, List<ProgramClass>> matches = new HashMap<>();
    private int seen;
    private final Set<String> bounds = new HashSet<>();

    Lookups(Facts facts, Shapes shapes, ClassIndex index) {
        this.facts = facts;
        this.shapes = shapes;
        bodies = new Bodies(index);
        values = new ValueTracker(facts, bodies);
    }

    int progress() {
        return methodNames.size() + fieldNames.size() + services.size() + deserialized.size();
    }

    boolean matchesPattern(ProgramMember member) {
        return (member.isMethod() ? matchedMethods : matchedFields).contains(member.name)
                && member.name.charAt(0) != '<';
    }

    /** Has all sites looked at again, since more may flow to them by now. */
    void restart() {
        seen = 0;
    }

    /** Looks at the sites that are new. */
    void apply() {
        List<Lookup.Site> fresh = facts.sites.stream().skip(seen).toList();
        seen += fresh.size();
        for (Lookup.Site site : fresh) {
            List<Inst> calls = bodies.uses(site.caller(), site.method(), site.descriptor());
            boolean isHandle = site.caller()
                    .references
                    .contains(new Reference(Reference.Kind.HANDLE, site.owner(), site.method(), site.descriptor()));
            if (calls == null || isHandle) {
                apply(site, null);
            }
            for (Inst call : calls == null ? List.<Inst>of() : calls) {
                if (call.member().owner().equals(site.owner())) {
                    apply(site, call);
                }
            }
        }
    }

    private Set<Glob> operand(@Nullable Inst call, int index) {
        return call == null || index == Lookup.NONE ? Set.of(Glob.ANY) : values.of(call.operand(index));
    }

    private void apply(Lookup.Site site, @Nullable Inst call) {
        Lookup lookup = site.lookup();
        Reason reason = Reason.inferred("looked up with " + site.method() + " in", site.caller());
        Set<Glob> types = operand(call, lookup.type());
        if (facts.rulesOnly) {
            applyToConstants(lookup, types, operand(call, lookup.name()), reason);
            return;
        }
        Set<Glob> names = operand(call, lookup.name());
        if (call != null
                && types.stream().allMatch(Glob::isExact)
                && List.of(types, names).equals(settled.put(call, List.of(types, names)))) {
            return;
        }
        boolean isVague = types.stream().anyMatch(Glob::isVague);
        List<ProgramClass> known = types.stream()
                .filter(type -> !type.isVague())
                .flatMap(name -> matches.computeIfAbsent(name, this::match).stream()
                        .filter(type -> isNews(type, name, lookup)
                                && couldBeCompleted(type, name)
                                && couldBeDerived(type, name)))
                .toList();
        switch (lookup.kind()) {
            case CLASS -> {
                // The end of a name alone matches far more than a cast will let pass.
                boolean isEndOnly = types.stream()
                        .anyMatch(name -> !name.isVague() && name.prefix().isEmpty());
                Set<String> expected = isEndOnly && !known.isEmpty() ? boundsOf(call) : Set.of();
                known.stream()
                        .filter(type -> expected.isEmpty()
                                || types.stream()
                                        .anyMatch(name -> !name.prefix().isEmpty() && name.matches(type.toString()))
                                || expected.stream().anyMatch(type::isSubtypeOf))
                        .forEach(type -> facts.load(type, reason));
                if (isVague) {
                    loadAny(site, call);
                } else if (!types.stream().allMatch(Glob::isExact)) {
                    open.add(site);
                }
            }
            case SERVICE -> {
                types.forEach(type -> services.putIfAbsent(type.text(), reason));
                if (types.stream().anyMatch(type -> !type.isExact())) {
                    facts.grant(Ability.LOADS_SERVICES, site.caller());
                }
            }
            case SERIALIZED -> {
                for (String bound : call == null ? Set.<String>of() : Bounds.of(call, values, bodies)) {
                    ProgramClass type = facts.program.find(bound);
                    if (type != null) {
                        deserialized.putIfAbsent(type, reason);
                    }
                }
            }
            case CONSTRUCTOR, METHOD, FIELD -> {
                known.forEach(type -> keepMembers(type, lookup, names, reason));
                if (isVague) {
                    findInAny(site, names, reason);
                }
            }
        }
    }

    /** A class is loaded once. And a pattern leads to members only in a class that reflection has in hand. */
    private static boolean isNews(ProgramClass type, Glob name, Lookup lookup) {
        return lookup.kind() == Lookup.Kind.CLASS
                ? type.exposure != ProgramClass.Exposure.NAMED
                : name.isExact() || (type.isKept() && type.isObserved);
    }

    /** What ProGuard and R8 find without a rule. */
    private void applyToConstants(Lookup lookup, Set<Glob> types, Set<Glob> names, Reason reason) {
        Set<Glob> exact = names.stream().filter(Glob::isExact).collect(Collectors.toSet());
        for (Glob name : types.stream().filter(Glob::isExact).toList()) {
            if (lookup.kind() == Lookup.Kind.SERVICE) {
                services.putIfAbsent(name.text(), reason);
            }
            for (ProgramClass type : match(name)) {
                switch (lookup.kind()) {
                    case CLASS -> {
                        type.keepsName = true;
                        facts.load(type, reason);
                        Stream.ofNullable(type.members.get("<init>:()V"))
                                .forEach(it -> facts.tracer.reflect(it, reason));
                    }
                    case CONSTRUCTOR -> keepMembers(type, lookup, names, reason);
                    case METHOD, FIELD -> keepMembers(type, lookup, exact, reason);
                    case SERVICE, SERIALIZED -> {}
                }
            }
        }
    }

    private List<ProgramClass> match(Glob glob) {
        Glob name = new Glob(glob.text().replace('/', '.').replaceAll("^\\[+L|;$", ""));
        if (name.isExact()) {
            return Stream.ofNullable(facts.program.find(name.text().replace('.', '/')))
                    .toList();
        }
        return facts.finder.startingWith(NameFinder.dotted(name.prefix())).stream()
                .filter(type -> name.matches(type.toString()))
                .toList();
    }

    /** In {@code type.getName() + "Impl"}, the unknown part is the name of a class that stays. */
    private boolean couldBeDerived(ProgramClass type, Glob name) {
        int end = type.name.length() - name.suffix().length();
        ProgramClass base = name.prefix().isEmpty() && end > 0 ? facts.program.find(type.name.substring(0, end)) : null;
        return base == null
                || base.exposure != ProgramClass.Exposure.NONE
                || !facts.tracer.instancesOf(base).isEmpty()
                || (base.isKept() && !name.suffix().startsWith("$"));
    }

    /** What completes a name is taken to have no package in it, unless the class's simple name stands somewhere. */
    private boolean couldBeCompleted(ProgramClass type, Glob name) {
        String prefix = name.prefix();
        int end = type.name.length() - name.suffix().length();
        int slash = type.name.indexOf('/', prefix.length());
        return name.isExact() || prefix.isEmpty() || slash < 0 || slash >= end || facts.words.contains(type.simpleName);
    }

    private Set<String> boundsOf(@Nullable Inst call) {
        Set<String> found = call == null ? new HashSet<>() : Bounds.of(call, values, bodies);
        found.removeAll(NO_BOUNDS);
        return found;
    }

    private void loadAny(Lookup.Site site, @Nullable Inst call) {
        open.add(site);
        facts.grant(Ability.LOADS_CLASSES, site.caller());
        for (String bound : boundsOf(call)) {
            if (bounds.add(bound)) {
                Reason reason =
                        Reason.inferred("a " + bound.replace('/', '.') + " may be loaded by name in", site.caller());
                for (ProgramClass type : facts.program.resolve(bound).descendants()) {
                    if (canBeMadeByName(type) && (!bound.startsWith("java/") || isPublic(type))) {
                        facts.load(type, reason);
                    }
                }
            }
        }
    }

    /** Nobody names an anonymous class in a file. */
    private static boolean canBeMadeByName(ProgramClass type) {
        return !type.isLibrary && type.isConcrete() && type.versions.getFirst().outerClass == null;
    }

    /** A library has many collections and tasks for its own use, and those are not public. */
    private static boolean isPublic(ProgramClass type) {
        return type.is(Opcodes.ACC_PUBLIC)
                && type.members.values().stream()
                        .anyMatch(member -> member.is(Opcodes.ACC_PUBLIC) && member.isConstructor());
    }

    private void keepMembers(ProgramClass type, Lookup lookup, Set<Glob> names, Reason reason) {
        Set<ProgramClass> searched =
                made.computeIfAbsent(List.of(lookup.kind(), lookup.onlyPublic(), names), _ -> new HashSet<>());

        facts.tracer.keep(type, reason);
        for (ProgramClass holder : lookup.kind() == Lookup.Kind.CONSTRUCTOR ? List.of(type) : type.ancestors()) {
            for (ProgramMember member :
                    holder.isLibrary || !searched.add(holder) ? List.<ProgramMember>of() : holder.members.values()) {
                boolean isOfKind = switch (lookup.kind()) {
                    case CONSTRUCTOR -> member.isConstructor();
                    case METHOD -> member.isMethod() && member.name.charAt(0) != '<';
                    default -> !member.isMethod();
                };
                if (isOfKind
                        && !(member.isReflected && member.keepsName)
                        && (!lookup.onlyPublic() || member.is(Opcodes.ACC_PUBLIC))
                        && names.stream().anyMatch(name -> name.matches(member.name))) {
                    member.keepsName = true;
                    facts.tracer.reflect(member, reason);
                    shapes.handTypesOf(member);
                }
            }
        }
    }

    private void findInAny(Lookup.Site site, Set<Glob> names, Reason reason) {
        Lookup lookup = site.lookup();
        boolean isListing = site.method().endsWith("s");
        if (!isListing && !names.stream().allMatch(Glob::isExact)) {
            open.add(site);
        }
        for (Glob name : names) {
            if (lookup.kind() == Lookup.Kind.CONSTRUCTOR) {
                facts.grant(Ability.CONSTRUCTS, site.caller());
            } else if (!name.isVague()) {
                (lookup.kind() == Lookup.Kind.METHOD ? methodNames : fieldNames).putIfAbsent(name, reason);
                boolean isMethod = lookup.kind() == Lookup.Kind.METHOD;
                if (!name.isExact() && (isMethod ? methodPatterns : fieldPatterns).add(name)) {
                    facts.finder.words().stream()
                            .filter(name::matches)
                            .forEach((isMethod ? matchedMethods : matchedFields)::add);
                }
            } else if (lookup.kind() == Lookup.Kind.FIELD) {
                facts.grant(Ability.LISTS_FIELDS, site.caller());
            } else {
                facts.grant(Ability.LISTS_METHODS, site.caller());
                if (!isListing) {
                    facts.grant(Ability.NAMES_METHODS, site.caller());
                }
            }
        }
    }
}
