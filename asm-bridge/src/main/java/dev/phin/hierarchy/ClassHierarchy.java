package dev.phin.hierarchy;

import dev.phin.hierarchy.Header.Origin;
import dev.phin.ir.Answer;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * Answers the questions of one class, on one thread.
 *
 * <p>Facts come from the input and the JDK, never from a dependency. Of the JDK it uses only what holds across
 * releases: {@code ExecutorService}, for one, became {@code AutoCloseable} in Java 19.
 */
public final class ClassHierarchy implements Hierarchy {
    static final String OBJECT = "java/lang/Object";

    /** Superclasses whose initialization runs nothing, in any release. */
    private static final Set<String> INERT_CLASSES =
            Set.of(OBJECT, "java/lang/Enum", "java/lang/Number", "java/lang/Record");

    private static final String INITIALIZER = Members.key("<clinit>", "()V");

    private final ClassNode node;
    private final Supertypes types;
    private final Assignability assignability;
    private final Map<Member, Answer> volatility = new HashMap<>();
    private boolean hasDoubtfulFrames;

    public ClassHierarchy(ClassNode node, ClassIndex index) {
        this.node = node;
        types = new Supertypes(node, index);
        assignability = new Assignability(types);
    }

    /** The verifier fills this from the input's methods; {@link #verifiesAs} answers from it. */
    public Assignability assignability() {
        return assignability;
    }

    /** The verifier calls this when it has to infer the types of one of the input's methods. */
    public void doubtFrames() {
        hasDoubtfulFrames = true;
    }

    @Override
    public boolean hasDoubtfulFrames() {
        return hasDoubtfulFrames;
    }

    @Override
    public boolean verifiesAs(String from, String to) {
        return assignability.holds(from, to);
    }

    @Override
    public Answer isSubtype(String sub, String sup) {
        if (sub.equals(sup) || sup.equals(OBJECT)) {
            return Answer.YES;
        }
        if (sub.startsWith("[") || sup.startsWith("[")) {
            return isArraySubtype(sub, sup);
        }
        List<String> declared = types.closure(sub, false);
        if (declared.contains(sup)) {
            return Answer.YES;
        }
        Header target = types.trusted(sup);
        if (target == null) {
            return Answer.UNKNOWN;
        }
        if (target.origin() == Origin.INPUT) {
            return allTrusted(declared) ? Answer.NO : Answer.UNKNOWN;
        }
        if (!types.isPlatform(sup)) {
            return Answer.UNKNOWN;
        }

        for (String name : declared) {
            if (types.isPlatform(name) && types.closure(name, true).contains(sup)) {
                return Answer.YES;
            }
        }
        return target.isFinal() ? Answer.NO : Answer.UNKNOWN;
    }

    private Answer isArraySubtype(String sub, String sup) {
        if (Assignability.holdsReferences(sub) && Assignability.holdsReferences(sup)) {
            return isSubtype(Assignability.component(sub), Assignability.component(sup));
        }
        return Answer.of(sub.startsWith("[") && Assignability.isArrayInterface(sup));
    }

    private boolean allTrusted(List<String> names) {
        for (String name : names) {
            if (types.trusted(name) == null) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Answer isInterface(String name) {
        if (name.startsWith("[") || name.equals(node.superName)) {
            return Answer.NO;
        }
        if (node.interfaces.contains(name)) {
            return Answer.YES;
        }
        Header header = types.trusted(name);
        return header == null ? Answer.UNKNOWN : Answer.of(header.isInterface());
    }

    @Override
    public Answer isAccessible(String name) {
        if (name.startsWith("[")) {
            return Assignability.holdsReferences(name) ? isAccessible(Assignability.component(name)) : Answer.YES;
        }
        // The JVM checks access to the direct supertypes when it defines the class.
        if (name.equals(node.superName) || node.interfaces.contains(name) || types.isPlatform(name)) {
            return Answer.YES;
        }
        Header header = types.trusted(name);
        if (header == null || (header.origin() == Origin.JDK && !name.equals(node.name))) {
            return Answer.UNKNOWN;
        }
        return Answer.of(header.isPublic() || inOwnPackage(name));
    }

    /** Where a newer class of {@code java.base} is missing, its values are null, and a cast of null loads nothing. */
    @Override
    public boolean isSafeToCastTo(String name) {
        if (Hierarchy.super.isSafeToCastTo(name)) {
            return true;
        }
        Header header = name.startsWith("java/") ? types.likely(name) : null;
        return header != null
                && header.isPublic()
                && !header.isInterface()
                && Object.class
                        .getModule()
                        .isExported(name.substring(0, name.lastIndexOf('/')).replace('/', '.'));
    }

    @Override
    public boolean isPlatform(String name) {
        return types.isPlatform(name);
    }

    @Override
    public boolean isPresent(String name) {
        return assignability.isLoaded(name);
    }

    @Override
    public boolean maySerialize() {
        List<String> supertypes = types.closure(node.name, true);
        return supertypes.contains("java/io/Serializable") || !allTrusted(supertypes);
    }

    @Override
    public Answer hasInitializer(String name) {
        Header start = types.trusted(name);
        if (start == null) {
            return Answer.UNKNOWN;
        }
        Answer answer = Answer.NO;
        for (String type : start.isInterface() ? List.of(name) : types.closure(name, false)) {
            if (INERT_CLASSES.contains(type)) {
                continue;
            }
            Header header = types.trusted(type);
            int access = header == null ? Members.UNSURE : types.members(header).access(INITIALIZER);
            if (header == null || access == Members.UNSURE) {
                answer = Answer.UNKNOWN;
            } else if (header.origin() == Origin.JDK) {
                if (access != Members.ABSENT || !header.isInterface()) {
                    answer = Answer.UNKNOWN;
                }
            } else if (access != Members.ABSENT) {
                if (!header.isInterface() || type.equals(name)) {
                    return Answer.YES;
                }
                answer = Answer.UNKNOWN; // a superinterface is initialized only if it has a default method
            }
        }
        return answer;
    }

    @Override
    public Answer isVolatile(Member field) {
        Answer answer = volatility.get(field);
        if (answer == null) {
            answer = findVolatility(field);
            volatility.put(field, answer);
        }
        return answer;
    }

    private Answer findVolatility(Member field) {
        String key = Members.key(field.name(), field.descriptor());
        Header holder = holder(field.owner(), key, true);
        if (holder == null || holder.origin() != Origin.INPUT) {
            return Answer.UNKNOWN;
        }
        int access = types.members(holder).access(key);
        boolean resolves = field.owner().equals(node.name)
                || (isAccessible(field.owner()) == Answer.YES && allTrusted(types.closure(field.owner(), false)));
        return resolves && mayAccess(holder, access, field.owner())
                ? Answer.of((access & Opcodes.ACC_VOLATILE) != 0)
                : Answer.UNKNOWN;
    }

    private boolean mayAccess(Header holder, int access, String owner) {
        if ((access & Opcodes.ACC_PUBLIC) != 0 || holder.name().equals(node.name)) {
            return true;
        }
        if ((access & Opcodes.ACC_PRIVATE) != 0) {
            return isNestmate(holder);
        }
        return inOwnPackage(holder.name())
                || ((access & Opcodes.ACC_PROTECTED) != 0
                        && types.chain(node.name).contains(owner));
    }

    /** Only the host lists the members, so only its word is taken. */
    private boolean isNestmate(Header other) {
        return node.nestMembers != null
                && (node.version & 0xFFFF) >= Opcodes.V11
                && node.nestMembers.contains(other.name())
                && node.name.equals(types.members(other).nestHost());
    }

    @Override
    public Answer needsOwnReceiver(Member member) {
        String owner = member.owner();
        if (member.onInterface() || owner.equals(node.name) || owner.startsWith("[")) {
            return Answer.NO;
        }
        List<String> supers = types.chain(node.name);
        boolean inherited = owner.equals(OBJECT) || supers.contains(owner);
        if (!inherited && Supertypes.isWhole(supers)) {
            return Answer.NO;
        }
        Header header = types.trusted(owner);
        if (header != null && (header.isFinal() || header.isInterface())) {
            return Answer.NO;
        }
        String key = Members.key(member.name(), member.descriptor());
        Header holder = holder(owner, key, false);
        if (holder == null) {
            return Answer.UNKNOWN;
        }
        if ((types.members(holder).access(key) & Opcodes.ACC_PROTECTED) == 0 || inOwnPackage(holder.name())) {
            return Answer.NO;
        }
        return inherited ? Answer.YES : Answer.UNKNOWN;
    }

    /** The class that declares the member, in the order of JVMS 5.4.3.2, or null if that is not certain. */
    private @Nullable Header holder(String owner, String key, boolean inInterfaces) {
        List<String> work = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        work.add(owner);
        while (!work.isEmpty()) {
            String name = work.removeLast();
            if (!seen.add(name)) {
                continue;
            }
            Header header = types.trusted(name);
            if (header == null) {
                return null;
            }
            int access = types.members(header).access(key);
            if (access != Members.ABSENT) {
                return access == Members.UNSURE ? null : header;
            }
            if (header.superName() != null) {
                work.add(header.superName());
            }
            for (int i = header.interfaces().size() - 1; inInterfaces && i >= 0; i--) {
                work.add(header.interfaces().get(i));
            }
        }
        return null;
    }

    private boolean inOwnPackage(String name) {
        int length = node.name.lastIndexOf('/') + 1;
        return name.lastIndexOf('/') + 1 == length && name.regionMatches(0, node.name, 0, length);
    }
}
