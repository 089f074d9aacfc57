package dev.phin.shrink.infer;

import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.trace.Tracer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.RecordComponentNode;

/**
 * Keeps what binders, containers and template engines could find in a class that they know nothing of. The more exposed
 * a class is, the more that is.
 */
final class Shapes implements Opcodes {
    private static final Pattern GETTER = Pattern.compile("(get|is|has)[^a-z].*");
    private static final Pattern SETTER = Pattern.compile("(set|add|with)[^a-z].*");

    private final Facts facts;
    private final Tracer tracer;
    private final Set<ProgramMember> handed = new HashSet<>();
    private final Set<Item> described = new HashSet<>();
    private final Map<ProgramClass, Integer> states = new HashMap<>();
    private final Set<Item> annotated = new HashSet<>();

    Shapes(Facts facts) {
        this.facts = facts;
        tracer = facts.tracer;
    }

    void apply(ProgramClass type, Lookups lookups) {
        boolean isExposed = type.exposure != ProgramClass.Exposure.NONE;
        Reason why = facts.whyExposed(type);
        Reason reason =
                why != null ? why : Reason.inferred("reflection may look at any instance, as in", firstListing());
        if (isExposed && (facts.can(Ability.LOADS_CLASSES) || facts.can(Ability.CONSTRUCTS))) {
            tracer.initialize(type, reason);
        }
        boolean isImplemented = type.isInterface()
                ? facts.can(Ability.MAKES_PROXIES) || facts.can(Ability.DEFINES_CLASSES)
                : facts.can(Ability.DEFINES_CLASSES) && !type.is(ACC_FINAL);
        if (isExposed && isImplemented) {
            facts.mayBeImplemented.addAll(type.ancestors());
            tracer.instantiate(type, reason);
        }
        if (facts.rulesOnly) {
            describeAll(type);
            return;
        }
        if (isExposed
                || type.isWhole
                || facts.escapes(type)
                || (type.isInstantiated && type.isSubtypeOf("java/lang/Throwable"))) {
            for (ProgramClass holder : type.ancestors()) {
                for (ProgramMember member : holder.isLibrary ? List.<ProgramMember>of() : holder.members.values()) {
                    if (!handed.contains(member) && (holder.equals(type) || !member.isConstructor())) {
                        applyShape(type, member, lookups, reason);
                    }
                }
            }
        }
        for (ProgramMember member : type.members.values()) {
            Reason lookedUp = member.isReflected
                    ? null
                    : (member.isMethod() ? lookups.methodNames : lookups.fieldNames).get(new Glob(member.name));
            if (lookedUp != null) {
                tracer.reflect(member, lookedUp);
            }
        }
        describeAll(type);
    }

    /** Keeps what the attributes name, where reflection can get at them. */
    private void describeAll(ProgramClass type) {
        for (ProgramMember member : type.members.values()) {
            if (member.isKept() && (member.isObserved || type.isOwn || (!facts.strips && type.isObserved))) {
                describe(member);
            }
        }
        int state = facts.abilityCount() + type.exposure.ordinal() + (facts.escapes(type) ? 1 : 0); // each only grows
        if (type.isObserved && !Objects.equals(states.put(type, state), state)) {
            describe(type);
        }
    }

    private @Nullable Item firstListing() {
        return Stream.of(Ability.LISTS_METHODS, Ability.LISTS_FIELDS, Ability.CONSTRUCTS)
                .map(facts::whereItCan)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private void applyShape(ProgramClass type, ProgramMember member, Lookups lookups, Reason reason) {
        boolean isExposed = type.exposure != ProgramClass.Exposure.NONE;
        if (member.name.equals("<clinit>")
                || (member.isReflected
                        && member.annotations.isEmpty()
                        && (!isExposed || member.isConstructor() || member.is(ACC_STATIC)))) {
            return;
        }
        boolean isGenerated = facts.can(Ability.DEFINES_CLASSES)
                && type.exposure == ProgramClass.Exposure.NAMED
                && member.is(ACC_PUBLIC | ACC_PROTECTED);
        boolean isListed = facts.can(
                member.isConstructor()
                        ? Ability.CONSTRUCTS
                        : member.isMethod() ? Ability.LISTS_METHODS : Ability.LISTS_FIELDS);
        boolean isMarked = isListed && hasWantedAnnotation(member);
        boolean isData = isListed && isData(type, member);
        if (isGenerated
                || isMarked
                || isData
                || (isListed && isFindable(type, member))
                || lookups.matchesPattern(member)) {
            tracer.reflect(member, reason);
            if (isMarked || (isData && isExposed)) {
                handTypesOf(member);
            }
        }
    }

    /** Is it a part of the state that a binder reads or fills, or of the interface that a proxy answers? */
    private boolean isData(ProgramClass type, ProgramMember member) {
        if (!member.isMethod() || member.isConstructor()) {
            return !member.is(ACC_STATIC) && !member.isConstructor();
        }
        if (member.is(ACC_STATIC)) {
            return false;
        }
        if (type.isInterface()
                && type.exposure != ProgramClass.Exposure.NONE
                && member.is(ACC_ABSTRACT)
                && facts.can(Ability.MAKES_PROXIES)) {
            return true;
        }
        if (member.descriptor.startsWith("()")) {
            return member.is(ACC_PUBLIC)
                    && !member.descriptor.endsWith(")V")
                    && (GETTER.matcher(member.name).matches() || Tracer.isAccessor(member));
        }
        return member.is(ACC_PUBLIC)
                && SETTER.matcher(member.name).matches()
                && Type.getArgumentCount(member.descriptor) == 1;
    }

    private boolean isFindable(ProgramClass type, ProgramMember member) {
        if (!member.isMethod() || member.isConstructor()) {
            return true;
        }
        boolean isOpenToNames = type.exposure == ProgramClass.Exposure.NAMED
                || (type.exposure == ProgramClass.Exposure.HANDED && facts.can(Ability.NAMES_METHODS));
        return (isOpenToNames && member.is(ACC_PUBLIC))
                || facts.words.contains(member.name)
                || (type.exposure != ProgramClass.Exposure.NONE && isDescribedToKotlin(type));
    }

    /** Kotlin's reflection looks up each function that a class's metadata lists. */
    private boolean isDescribedToKotlin(ProgramClass type) {
        return facts.readsKotlinMetadata()
                && type.annotations().stream().anyMatch(it -> it.desc.equals("Lkotlin/Metadata;"));
    }

    private boolean hasWantedAnnotation(ProgramMember member) {
        return facts.can(Ability.READS_ANNOTATIONS) && isAnyWanted(member.annotations, true);
    }

    /** Could the program be looking for one of these, or for an annotation on one? */
    boolean isAnyWanted(List<AnnotationNode> annotations, boolean orMeta) {
        for (AnnotationNode annotation : annotations) {
            String name = annotation.desc.isEmpty()
                    ? "java/"
                    : Type.getType(annotation.desc).getInternalName();
            if (!name.startsWith("java/") && !name.startsWith("kotlin/") && !name.startsWith("scala/")) {
                ProgramClass type = facts.program.resolve(name);
                if (facts.mentioned.contains(type)
                        || facts.named.containsKey(type)
                        || facts.hasString(type.toString())
                        || facts.hasString(Names.simpleName(name))
                        || (orMeta && isAnyWanted(type.annotations(), false))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whoever lists a member may go on to the classes in its type. */
    void handTypesOf(ProgramMember member) {
        if (handed.add(member)) {
            Reason reason = Reason.inferred("reflection sees it in the type of", member);
            member.types(true).forEach(name -> facts.hand(name, reason));
        }
    }

    private void describe(ProgramMember member) {
        if (member.signature != null && facts.can(Ability.READS_GENERICS) && described.add(member)) {
            member.types(true).forEach(name -> show(name, Reason.usedBy(member)));
        }
        if (!member.annotations.isEmpty() && facts.can(Ability.READS_ANNOTATIONS) && annotated.add(member)) {
            member.annotations.forEach(annotation -> keepValue(annotation, member));
        }
        // Frameworks look for a method that they have found in the supertypes too, for its annotations or to call it.
        if (member.isReflected && member.isOverridable() && facts.can(Ability.LISTS_METHODS)) {
            for (ProgramClass ancestor : member.owner.ancestors()) {
                ProgramMember overridden = ancestor.members.get(member.key);
                if (overridden != null && !overridden.isObserved && !ancestor.isLibrary && !facts.rulesOnly) {
                    facts.observe(overridden);
                    tracer.declare(overridden, Reason.usedBy(member));
                }
            }
        }
    }

    private void describe(ProgramClass type) {
        Reason reason = Reason.inferred("reflection sees it in the declaration of", type);
        boolean isExposed = type.exposure != ProgramClass.Exposure.NONE;
        boolean readsAnnotations = facts.can(Ability.READS_ANNOTATIONS) && annotated.add(type);
        for (ClassNode version : type.versions) {
            if (version.signature != null && facts.can(Ability.READS_GENERICS)) {
                boolean isToken = isExposed || type.isTypeToken();
                for (String name : isToken || described.add(type)
                        ? Names.classesIn(version.signature, false)
                        : List.<String>of()) {
                    if (isToken && !name.equals(version.superName) && !version.interfaces.contains(name)) {
                        facts.hand(name, reason);
                    } else {
                        show(name, reason);
                    }
                }
            }
            if (readsAnnotations) {
                keepValue(version.visibleAnnotations, type);
                keepValue(version.visibleTypeAnnotations, type);
                for (RecordComponentNode component :
                        version.recordComponents == null ? List.<RecordComponentNode>of() : version.recordComponents) {
                    keepValue(component.visibleAnnotations, type);
                }
                tracer.keep(type.packageName() + "/package-info", Reason.usedBy(type));
            }
            if (version.permittedSubclasses != null && facts.can(Ability.LISTS_PERMITTED_SUBCLASSES)) {
                for (String name : version.permittedSubclasses) {
                    if (isExposed) {
                        facts.hand(name, reason);
                    } else {
                        show(name, reason);
                    }
                }
            }
            for (InnerClassNode inner : (isExposed || facts.escapes(type)) && facts.can(Ability.LISTS_MEMBER_CLASSES)
                    ? version.innerClasses
                    : List.<InnerClassNode>of()) {
                if (type.name.equals(inner.outerName)) {
                    facts.hand(inner.name, reason);
                }
            }
        }
    }

    private void show(String name, Reason reason) {
        tracer.keep(name, reason);
        if (!facts.rulesOnly) {
            facts.observe(name);
        }
    }

    private void keepValue(@Nullable Object value, Item holder) {
        Reason reason = Reason.inferred("named by an annotation of", holder);
        switch (value) {
            case AnnotationNode annotation
            when !annotation.desc.matches("Lkotlin/(.*/Debug)?Metadata;") -> {
                Names.classesIn(annotation.desc, true).forEach(name -> tracer.keep(name, Reason.usedBy(holder)));
                for (int i = 1; annotation.values != null && i < annotation.values.size(); i += 2) {
                    keepValue(annotation.values.get(i), holder);
                }
            }
            case AnnotationNode metadata ->
                tracer.keep(Type.getType(metadata.desc).getInternalName(), Reason.usedBy(holder));
            case List<?> values -> values.forEach(each -> keepValue(each, holder));
            case Type type -> Names.classesIn(type.getDescriptor(), true).forEach(name -> facts.hand(name, reason));
            case String[] constant -> show(Type.getType(constant[0]).getInternalName(), reason);
            case String text -> facts.string(text, holder);
            case null, default -> {}
        }
    }
}
