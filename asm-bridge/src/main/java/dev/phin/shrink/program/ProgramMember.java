package dev.phin.shrink.program;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;

/** A field or a method, with all that any version of its class says about it. */
public final class ProgramMember extends Item {
    public final ProgramClass owner;
    public final String name;
    public final String descriptor;
    public final String key;
    public int access;
    public @Nullable String signature;
    public @Nullable Object constant;
    public List<String> exceptions = List.of();
    public List<Reference> references = List.of();
    public int codeSize;

    /** The one instruction that it passes its parameters to, if it does no more. */
    public @Nullable AbstractInsnNode forwardsTo;

    /** The method that it is a bridge for. */
    public @Nullable ProgramMember bridgesTo;

    /** What reflection can see of it and its parameters. A default value counts as an annotation without a type. */
    public List<AnnotationNode> annotations = List.of();

    /** The types of the annotations that reflection cannot see. */
    public List<String> invisibleAnnotations = List.of();

    /** How many versions of its class declare it. */
    int versions;

    /** May its code run? If not, it stays as a declaration at most. */
    public boolean isReached;

    /** May reflection, a handle or a library call it or write it? */
    public boolean hasHiddenUsers;

    public boolean isReflected;

    /** The reached methods that name it. */
    public final List<ProgramMember> users = new ArrayList<>(0);

    /** For a method: those whose virtual calls may select it, and those that its own may select. */
    public final List<ProgramMember> selectedFor = new ArrayList<>(0);

    public final List<ProgramMember> selections = new ArrayList<>(0);

    ProgramMember(ProgramClass owner, String name, String descriptor, String key, int access) {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.access = access;
        this.key = key;
    }

    public static String key(String name, String descriptor) {
        return name + ':' + descriptor;
    }

    public boolean is(int flags) {
        return (access & flags) != 0;
    }

    public boolean isMethod() {
        return descriptor.charAt(0) == '(';
    }

    public boolean isConstructor() {
        return name.equals("<init>");
    }

    public boolean isOverridable() {
        return isMethod() && !is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE) && name.charAt(0) != '<';
    }

    /** The methods, with those that call them at most so many calls away. */
    public static Set<ProgramMember> withCallers(Set<ProgramMember> methods, int levels) {
        Set<ProgramMember> all = new LinkedHashSet<>(methods);
        List<ProgramMember> level = List.copyOf(methods);
        for (int i = 0; i < levels; i++) {
            List<ProgramMember> next = new ArrayList<>();
            for (ProgramMember method : level) {
                method.callers().stream().filter(all::add).forEach(next::add);
            }
            level = next;
        }
        return all;
    }

    /** Takes over what the code of another method uses, since that code moves here. */
    public void absorb(ProgramMember other) {
        references = ProgramClass.join(references, other.references);
    }

    /** The reached methods that may call it. */
    public Set<ProgramMember> callers() {
        Set<ProgramMember> callers = new LinkedHashSet<>(users);
        for (ProgramMember declaration : selectedFor) {
            callers.addAll(declaration.users);
        }
        return callers;
    }

    public boolean isInEveryVersion() {
        return versions >= owner.versions.size();
    }

    /** The classes in its descriptor, and with {@code generic} those in its signature too. */
    public List<String> types(boolean generic) {
        return Names.classesIn(generic && signature != null ? signature : descriptor, !isMethod());
    }

    @Override
    public String toString() {
        return owner.toString() + '.' + name + (isMethod() ? descriptor : "");
    }
}
