package dev.phin.shrink.program;

import dev.phin.archive.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/** A class of the program or of a library around it. All versions of one name are one class. */
public final class ProgramClass extends Item {
    /** How much of a class reflection may ask for, beyond what it can ask of any instance. */
    public enum Exposure {
        NONE,
        /** Its {@code Class} object may be handed to a binder, a container or a template engine. */
        HANDED,
        /** It may be loaded by its name. */
        NAMED
    }

    public final String name;
    public final String simpleName;

    /** Does the JDK or a provided jar define it, or nobody? Then there is nothing to remove. */
    public final boolean isLibrary;

    /** The declarations, without their members. */
    public final List<ClassNode> versions = new ArrayList<>(1);

    public final List<Entry> entries = new ArrayList<>(1);
    public final Map<String, ProgramMember> members = new LinkedHashMap<>();
    public final List<ProgramClass> superclasses = new ArrayList<>(1);
    public final List<ProgramClass> interfaces = new ArrayList<>(0);
    final List<ProgramClass> subtypes = new ArrayList<>(0);

    /** The classes that its constant pool names. */
    public final List<String> mentions = new ArrayList<>();

    /** May code that Phin cannot see call methods of it that Phin does not know of? */
    public boolean isOpen;

    /** Must its file stay as it is, since ASM cannot write it again or something else vouches for it? */
    public boolean isPinned;

    public boolean isOwn;
    public boolean isWhole;
    public boolean isInitialized;
    public boolean isInstantiated;
    public Exposure exposure = Exposure.NONE;

    /** Grows whenever it or one of its members gets a new mark. */
    public int marks;

    private @Nullable List<ProgramClass> ancestors;

    ProgramClass(String name, boolean isLibrary) {
        this.name = name;
        simpleName = Names.simpleName(name);
        this.isLibrary = isLibrary;
    }

    /** It must declare one. */
    public ProgramMember member(String memberName, String descriptor) {
        return Objects.requireNonNull(members.get(ProgramMember.key(memberName, descriptor)));
    }

    public boolean is(int flags) {
        return !versions.isEmpty() && (versions.getFirst().access & flags) != 0;
    }

    /** The lowest major version of its class files. */
    public int version() {
        return versions.stream().mapToInt(it -> it.version & 0xffff).min().orElse(0);
    }

    /** May any code run when it is initialized? */
    public boolean hasInitializers() {
        return ancestors().stream()
                .anyMatch(it -> it.isLibrary
                        ? !it.isInterface() && !it.name.equals("java/lang/Object")
                        : it.members.containsKey("<clinit>:()V"));
    }

    public boolean isInterface() {
        return is(Opcodes.ACC_INTERFACE);
    }

    public boolean isConcrete() {
        return !is(Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT);
    }

    public boolean isRecord() {
        return is(Opcodes.ACC_RECORD);
    }

    public String packageName() {
        return Names.packageOf(name);
    }

    /** The class that it is a member of, or that has it in a method. */
    public List<String> outerNames() {
        List<String> names = new ArrayList<>(0);
        for (ClassNode version : versions) {
            if (version.outerClass != null) {
                names.add(version.outerClass);
            }
            for (InnerClassNode inner : version.innerClasses) {
                if (inner.outerName != null && inner.name.equals(name)) {
                    names.add(inner.outerName);
                }
            }
        }
        return names;
    }

    /** An empty anonymous subclass is how code hands a generic type to a binder. */
    public boolean isTypeToken() {
        return members.size() <= 2 && versions.getFirst().outerClass != null && versions.getFirst().signature != null;
    }

    public List<AnnotationNode> annotations() {
        List<AnnotationNode> all = new ArrayList<>(0);
        for (ClassNode version : versions) {
            all.addAll(version.visibleAnnotations == null ? List.of() : version.visibleAnnotations);
        }
        return all;
    }

    /** Itself, and all that it extends or implements. */
    public List<ProgramClass> ancestors() {
        if (ancestors == null) {
            ancestors = closure(type -> Stream.concat(type.superclasses.stream(), type.interfaces.stream())
                    .toList());
        }
        return ancestors;
    }

    /** Itself, and all that extends or implements it. */
    public List<ProgramClass> descendants() {
        return closure(type -> type.subtypes);
    }

    public boolean isSubtypeOf(String other) {
        for (ProgramClass ancestor : ancestors()) {
            if (ancestor.name.equals(other)) {
                return true;
            }
        }
        return false;
    }

    private List<ProgramClass> closure(Function<ProgramClass, List<ProgramClass>> step) {
        List<ProgramClass> found = new ArrayList<>(List.of(this));
        Set<ProgramClass> seen = new HashSet<>(found);
        for (int i = 0; i < found.size(); i++) {
            for (ProgramClass next : step.apply(found.get(i))) {
                if (seen.add(next)) {
                    found.add(next);
                }
            }
        }
        return found;
    }

    /** Takes in one more version of it. */
    void merge(ProgramClass version) {
        versions.addAll(version.versions);
        entries.addAll(version.entries);
        mentions.addAll(version.mentions);
        isPinned |= version.isPinned;
        for (ProgramMember other : version.members.values()) {
            ProgramMember member = members.computeIfAbsent(
                    other.key, _ -> new ProgramMember(this, other.name, other.descriptor, other.key, other.access));
            // Whatever some version lets others do counts.
            member.access = (member.access | other.access)
                    & ~((member.access ^ other.access)
                            & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL));
            member.versions++;
            member.codeSize += other.codeSize;
            member.signature = member.signature == null ? other.signature : member.signature;
            member.hasHiddenUsers |= !Objects.equals(member.constant, other.constant);
            member.exceptions = join(member.exceptions, other.exceptions);
            member.references = join(member.references, other.references);
            member.annotations = join(member.annotations, other.annotations);
            member.invisibleAnnotations = join(member.invisibleAnnotations, other.invisibleAnnotations);
        }
    }

    static <T> List<T> join(List<T> first, @Nullable List<? extends T> second) {
        if (second == null || second.isEmpty()) {
            return first;
        }
        List<T> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return both;
    }

    @Override
    public String toString() {
        return name.replace('/', '.');
    }
}
