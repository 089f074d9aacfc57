package dev.phin.shrink.edit;

import dev.phin.shrink.program.Families;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Readers;
import dev.phin.shrink.program.Reference;
import dev.phin.shrink.trace.Resolution;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Makes public what reflection cannot see, so that code and classes can move, and tells which classes still cannot. */
public final class Visibility implements ClassEditor.Edit, Opcodes {
    private static final int ACCESS = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE;

    private final Program program;
    private final Families families;
    private final boolean rulesOnly;

    /** The private members that become public. */
    private final Set<ProgramMember> opened = new HashSet<>();

    /** The hosts of the nests that stay nests. */
    private final Set<String> nests = new HashSet<>();

    private final Set<ProgramClass> bound = new HashSet<>();

    public Visibility(Program program, List<ProgramClass> kept, Families families, Readers readers, boolean rulesOnly) {
        this.program = program;
        this.families = families;
        this.rulesOnly = rulesOnly;
        for (ProgramClass type : kept) {
            boolean reflects = reflects(type);
            if (reflects || type.isWhole || type.versions.size() > 1 || (type.isObserved && readers.nests())) {
                nests.add(hostOf(type));
            }
            if (reflects) {
                bound.add(type);
            }
            for (ProgramMember member : type.members.values()) {
                if (member.is(ACC_PRIVATE) && isUsedFromOutside(member) && !open(member)) {
                    nests.add(hostOf(type));
                }
            }
        }
        kept.forEach(this::bind);
    }

    private static String hostOf(ProgramClass type) {
        return Objects.requireNonNullElse(type.versions.getFirst().nestHostClass, type.name);
    }

    private static boolean isUsedFromOutside(ProgramMember member) {
        return member.users.stream().anyMatch(user -> !user.owner.equals(member.owner));
    }

    /** Reflection checks access by its caller's package and nest. */
    private static boolean reflects(ProgramClass type) {
        for (ProgramMember method : type.members.values()) {
            for (Reference it : method.isReached ? method.references : List.<Reference>of()) {
                boolean checks = !it.descriptor().isEmpty()
                        && switch (it.owner()) {
                            case "java/lang/reflect/Field" -> it.descriptor().startsWith("(Ljava/lang/Object;");
                            case "java/lang/reflect/Method" -> it.name().equals("invoke");
                            case "java/lang/Class", "java/lang/reflect/Constructor" ->
                                it.name().equals("newInstance");
                            case "java/lang/invoke/MethodHandles" -> it.name().equals("lookup");
                            default -> it.name().equals("newUpdater");
                        };
                if (checks) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean mayChange(ProgramMember member) {
        ProgramClass owner = member.owner;
        return !member.isObserved && !owner.isWhole && (rulesOnly || !owner.isObserved);
    }

    /** Has a member become public, if that is not seen and changes no call. */
    boolean open(ProgramMember member) {
        if (member.is(ACC_PRIVATE) && member.isKept()) {
            // A lambda's class may call it by invokespecial, which only a private method allows.
            boolean isPlain = !member.isMethod()
                    || member.is(ACC_STATIC)
                    || member.isConstructor()
                    || (!member.hasHiddenUsers && !member.owner.isInterface());
            Families.Family family = families.of(member);
            if (isPlain && mayChange(member) && family.members.size() == 1 && !family.isOfLibrary) {
                opened.add(member);
            }
        }
        return isPublic(member);
    }

    boolean isPublic(ProgramClass type) {
        return type.is(ACC_PUBLIC) || (!type.isLibrary && !type.isObserved && !type.isWhole);
    }

    boolean isPublic(ProgramMember member) {
        if (member.is(ACC_PUBLIC) || member.owner.isLibrary || !member.isKept()) {
            return member.is(ACC_PUBLIC);
        }
        return member.is(ACC_PRIVATE)
                ? opened.contains(member)
                : mayChange(member) && !member.name.equals("<clinit>") && !isSplit(member);
    }

    /** Is it a package-private method with a namesake in another package, which does not override it? */
    private boolean isSplit(ProgramMember member) {
        return member.isOverridable()
                && !member.is(ACCESS)
                && families.of(member).members.stream()
                        .anyMatch(it -> !it.owner.packageName().equals(member.owner.packageName()));
    }

    /** Notes the classes that need to share a package with this one, or it with them. */
    private void bind(ProgramClass type) {
        boolean isInNest =
                type.versions.getFirst().nestHostClass != null || type.versions.getFirst().nestMembers != null;
        if (isInNest && nests.contains(hostOf(type))) {
            bound.add(type);
        }
        for (ProgramClass supertype : type.ancestors()) {
            // A sealed type permits a class in another package only if that is public.
            if (!isPublic(supertype)
                    || (!supertype.isLibrary
                            && supertype.isObserved
                            && supertype.versions.getFirst().permittedSubclasses != null)) {
                bound.add(type);
                bound.add(supertype);
            }
        }
        for (ProgramMember member : type.members.values()) {
            if (member.isKept() && !member.is(ACC_PRIVATE) && !member.name.equals("<clinit>") && !isPublic(member)) {
                bound.add(type);
                if (member.isOverridable() && !member.is(ACCESS)) {
                    families.of(member).members.forEach(it -> bound.add(it.owner));
                }
            }
            if (member.isReached && !usesOnlyPublic(member)) {
                bound.add(type);
            }
        }
    }

    /** Would it link from any other package too? */
    boolean usesOnlyPublic(ProgramMember method) {
        String home = method.owner.packageName();
        for (Reference reference : method.references) {
            if (!Names.packageOf(reference.owner()).equals(home)
                    && reference.descriptor().isEmpty()) {
                continue;
            }
            List<String> names = reference.kind() == Reference.Kind.HANDLE
                    ? Names.classesIn(
                            reference.descriptor(), !reference.descriptor().startsWith("("))
                    : reference.kind().isUse() ? List.of(reference.owner()) : List.of();
            for (String name : names) {
                if (Names.packageOf(name).equals(home) && !isPublic(program.resolve(name))) {
                    return false;
                }
            }
            for (ProgramMember used : reference.descriptor().isEmpty()
                    ? List.<ProgramMember>of()
                    : Resolution.resolve(program.resolve(reference.owner()), reference.key())) {
                if (used.owner.packageName().equals(home) && !used.is(ACC_PRIVATE) && !isPublic(used)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** May the class go to another package? */
    public boolean canMove(ProgramClass type) {
        return !bound.contains(type);
    }

    @Override
    public void apply(ClassNode node, ProgramClass type) {
        if (!nests.contains(hostOf(type))) {
            node.nestHostClass = null;
            node.nestMembers = null;
        }
        node.access |= isPublic(type) && !type.isObserved ? ACC_PUBLIC : 0;
        node.fields.forEach(field -> field.access = widen(field.access, type.member(field.name, field.desc)));
        node.methods.forEach(method -> method.access = widen(method.access, type.member(method.name, method.desc)));
    }

    private int widen(int access, ProgramMember member) {
        return isPublic(member) && mayChange(member) ? (access & ~ACCESS) | ACC_PUBLIC : access;
    }
}
