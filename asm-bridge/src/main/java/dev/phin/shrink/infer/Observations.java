package dev.phin.shrink.infer;

import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reference;
import dev.phin.shrink.trace.Tracer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;

/**
 * Marks what reflection may get hold of. Such a class or member keeps its name and its attributes, and no whole-program
 * pass touches it.
 */
final class Observations implements Opcodes {
    private static final int LEVELS_OF_CALLERS = 4;

    private final Facts facts;
    private final Set<ProgramMember> spread = new HashSet<>();
    private final Map<ProgramClass, Integer> states = new HashMap<>();
    private final Set<ProgramClass> pinned = new HashSet<>();
    private final Set<ProgramClass> described = new HashSet<>();
    private final Set<ProgramMember> used = new HashSet<>();

    Observations(Facts facts) {
        this.facts = facts;
    }

    /** A logger may take its name from the class that asks for it, and settings go by that name. */
    void applyToCallers() {
        ProgramMember.withCallers(facts.stackReaders, LEVELS_OF_CALLERS).forEach(method -> facts.observe(method.owner));
    }

    void apply(ProgramClass type) {
        if (facts.rulesOnly ? isLookedAt(type) : isReachedByReflection(type)) {
            facts.observe(type);
        }
        for (ProgramMember member : type.members.values()) {
            if (member.isKept() && (member.isObserved || isUsedFromOutside(member))) {
                facts.observe(member);
                if (!facts.rulesOnly && !isEnumSupport(member)) {
                    spreadFrom(member);
                }
            }
        }
        if (type.isPinned && pinned.add(type)) {
            fixWhatItNames(type);
        }
        // What follows from a class depends only on these.
        int state = 4 * facts.abilityCount() + (type.isWhole ? 2 : 0) + (facts.readsKotlinMetadata() ? 1 : 0);
        if (type.isObserved && !Objects.equals(states.put(type, state), state)) {
            spreadFrom(type);
        }
    }

    /** Under rules alone this keeps attributes, as ProGuard does, and no name. */
    private boolean isLookedAt(ProgramClass type) {
        return type.exposure != ProgramClass.Exposure.NONE || type.isTypeToken() || type.is(ACC_ANNOTATION);
    }

    private boolean isReachedByReflection(ProgramClass type) {
        return type.isObserved
                || type.isWhole
                || type.keepsName
                || type.exposure != ProgramClass.Exposure.NONE
                || facts.named.containsKey(type)
                || (type.is(ACC_ANNOTATION) && facts.can(Ability.READS_ANNOTATIONS))
                || type.name.endsWith("/package-info")
                || type.isSubtypeOf("java/lang/Throwable")
                || facts.escapes(type)
                || facts.printsItsClass(type);
    }

    private boolean isUsedFromOutside(ProgramMember member) {
        ProgramClass owner = member.owner;
        if (member.isReflected || (owner.isWhole && !owner.isOwn)) {
            return true;
        }
        return facts.mayBeImplemented.contains(owner) && !member.is(ACC_PRIVATE) && !facts.rulesOnly;
    }

    /** The JDK calls it on an enum whose class it has been given, which is a reason of its own. */
    private static boolean isEnumSupport(ProgramMember member) {
        return member.owner.is(ACC_ENUM) && member.is(ACC_STATIC) && member.name.equals("values");
    }

    /** Reflection sees the types of a member, and where it uses the member it gets objects of them. */
    private void spreadFrom(ProgramMember member) {
        if (spread.add(member)) {
            facts.observe(member.owner);
            member.types(true).forEach(facts::observe);
            member.exceptions.forEach(facts::observe);
        }
        if (isUsedFromOutside(member) && used.add(member)) {
            member.types(true).forEach(facts::escape);
        }
    }

    private void spreadFrom(ProgramClass type) {
        for (String outer : type.outerNames()) {
            facts.observe(outer);
        }
        facts.tracer.keepNesting(type);
        // A generic signature may use the type variables of the method around its class.
        if (facts.can(Ability.READS_ENCLOSING)
                || (facts.can(Ability.READS_GENERICS) && type.versions.getFirst().signature != null)) {
            facts.program.enclosingMethodsOf(type).forEach(facts::observe);
        }
        if (type.isWhole && facts.can(Ability.SERIALIZES) && type.isSubtypeOf("java/io/Serializable")) {
            // Their descriptors go into its default serialVersionUID.
            type.members.values().forEach(member -> member.types(false).forEach(facts::observe));
        }
        if (facts.can(Ability.WALKS_TYPES) && !facts.rulesOnly) {
            type.ancestors().forEach(facts::observe);
        }
        if (facts.readsKotlinMetadata() && !facts.rulesOnly && described.add(type)) {
            for (AnnotationNode metadata : type.annotations()) {
                if (metadata.desc.equals("Lkotlin/Metadata;")) {
                    fixWhatKotlinNames(type, metadata);
                }
            }
        }
    }

    /** Its strings spell the members and their descriptors. */
    private void fixWhatKotlinNames(ProgramClass type, AnnotationNode metadata) {
        type.members.values().forEach(member -> member.keepsName = member.hasHiddenUsers = true);
        int at = metadata.values == null ? -1 : metadata.values.indexOf("d2");
        for (Object text : at >= 0 && metadata.values.get(at + 1) instanceof List<?> texts ? texts : List.of()) {
            facts.finder.find(text.toString(), false).classes().forEach(facts::observe);
        }
    }

    /** Its file is copied, so all that it refers to must stay as it is called there. */
    private void fixWhatItNames(ProgramClass type) {
        List<String> names = new ArrayList<>(type.mentions);
        for (ProgramMember member : type.members.values()) {
            member.keepsName = true;
            names.addAll(member.types(true));
            for (Reference reference : member.references) {
                if (!reference.descriptor().isEmpty()) {
                    facts.fixedNames.add(reference.name());
                    names.addAll(Names.classesIn(
                            reference.descriptor(), !reference.descriptor().startsWith("(")));
                } else if (!reference.owner().isEmpty()) {
                    names.add(reference.owner());
                }
                if (reference.kind() == Reference.Kind.LAMBDA) {
                    facts.program
                            .resolve(reference.owner())
                            .ancestors()
                            .forEach(it -> it.members.values().forEach(method -> method.keepsName = true));
                }
            }
        }
        for (String name : names) {
            facts.program.resolve(name).keepsName = true;
            facts.observe(name);
        }
    }

    /** Once nothing more is found, says which names stay. */
    void fixNames() {
        boolean matchesWords =
                !facts.rulesOnly && (facts.can(Ability.DEFINES_CLASSES) || facts.can(Ability.READS_FRAMES));
        for (ProgramClass type : facts.tracer.kept()) {
            type.keepsName |= type.isWhole
                    || (type.isObserved && !facts.rulesOnly)
                    || (type.isObserved && !type.outerNames().isEmpty())
                    || facts.hasString(type.toString())
                    || type.name.endsWith("/package-info");
            for (ProgramMember member : type.members.values()) {
                member.keepsName |= type.isWhole
                        || (member.isObserved && !facts.rulesOnly)
                        || isNamedByTheJdk(member)
                        || facts.fixedNames.contains(member.name)
                        || (matchesWords && facts.words.contains(member.name));
                if (member.isKept() && member.isMethod() && member.is(ACC_NATIVE)) {
                    member.keepsName = type.keepsName = true;
                    member.types(false).forEach(this::fixName);
                }
                if (member.isObserved && member.signature != null && member.signature.contains(">.")) {
                    member.types(true).forEach(this::fixName);
                }
            }
            if (type.isObserved) {
                type.outerNames().forEach(this::fixName);
            }
        }
    }

    /** Reflection takes the name of a nested class to begin with that of the class around it. */
    private void fixName(String name) {
        ProgramClass type = facts.program.find(name);
        if (type != null) {
            type.keepsName = true;
            type.outerNames().stream()
                    .filter(outer -> outer.length() < name.length())
                    .forEach(this::fixName);
        }
    }

    private static boolean isNamedByTheJdk(ProgramMember member) {
        ProgramClass owner = member.owner;
        return member.name.charAt(0) == '<'
                || owner.is(ACC_ANNOTATION)
                || isEnumSupport(member)
                || (!member.isMethod() && member.is(ACC_ENUM))
                || (owner.isRecord() && !member.is(ACC_STATIC) && (!member.isMethod() || Tracer.isAccessor(member)));
    }
}
