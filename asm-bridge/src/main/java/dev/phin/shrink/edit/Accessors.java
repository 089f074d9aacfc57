package dev.phin.shrink.edit;

import dev.phin.shrink.program.Families;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Replaces each call of a getter, a setter or a compiler's accessor by the one instruction that it has, and removes the
 * method. No stack trace loses a frame that the source shows.
 */
public final class Accessors implements ClassEditor.Edit, Opcodes {
    private final Program program;
    private final Families families;
    private final Visibility visibility;
    private final Hazards hazards;
    private final Set<ProgramMember> inlined = new HashSet<>();
    private final Set<String> names = new HashSet<>();

    /** What the inlined instructions use, which has to stay. */
    private final Set<ProgramMember> targets = new HashSet<>();

    public Accessors(
            Program program,
            List<ProgramClass> kept,
            Families families,
            Visibility visibility,
            Hazards hazards,
            Predicate<ProgramClass> allowed) {
        this.program = program;
        this.families = families;
        this.visibility = visibility;
        this.hazards = hazards;
        for (ProgramClass type : kept) {
            for (ProgramMember method : type.members.values()) {
                ProgramMember target = method.forwardsTo == null || !isReplaceable(method)
                        ? null
                        : targetOf(method, method.forwardsTo);
                if (target != null
                        && isInitializedAnyway(method, target)
                        && allowed.test(type)
                        && isInReach(method, target)) {
                    method.isInlined = true;
                    names.add(method.name);
                    inlined.add(method);
                    targets.add(target);
                    target.users.remove(method);
                    target.users.addAll(method.users);
                }
            }
        }
    }

    private boolean isReplaceable(ProgramMember method) {
        ProgramClass owner = method.owner;
        return method.isReached
                && !(method.isObserved || method.hasHiddenUsers || method.is(ACC_SYNCHRONIZED))
                && (method.isConstructor() || !method.keepsName)
                && !(owner.isWhole || owner.isInterface() || owner.versions.size() > 1)
                && families.of(method).members.size() == 1
                && !families.of(method).isOfLibrary
                && !targets.contains(method)
                && !hazards.isWatched(method)
                && method.users.stream().noneMatch(user -> user.owner.isPinned)
                // The verifier will have to see that each receiver is of this class.
                && owner.descendants().stream()
                        .allMatch(it -> hazards.alwaysLoads(it, Math.max(V1_8, owner.version())));
    }

    private @Nullable ProgramMember targetOf(ProgramMember method, AbstractInsnNode insn) {
        boolean isStatic =
                insn.getOpcode() == GETSTATIC || insn.getOpcode() == PUTSTATIC || insn.getOpcode() == INVOKESTATIC;
        ProgramMember target = switch (insn) {
            case FieldInsnNode field
            when field.owner.equals(method.owner.name) ->
                method.owner.members.get(ProgramMember.key(field.name, field.desc));
            case MethodInsnNode call
            when call.owner.equals(method.owner.name)
                    && method.is(ACC_SYNTHETIC)
                    && call.name.equals("<init>") == method.isConstructor() ->
                method.owner.members.get(ProgramMember.key(call.name, call.desc));
            default -> null;
        };
        boolean fits = target != null
                && target.isKept()
                && !target.equals(method)
                && (!method.isConstructor()
                        || Type.getArgumentCount(target.descriptor) < Type.getArgumentCount(method.descriptor))
                && target.is(ACC_STATIC) == isStatic
                && (method.is(ACC_STATIC) || !isStatic) // or no one would check the receiver
                && (insn.getOpcode() != INVOKESPECIAL || target.is(ACC_PRIVATE))
                && !(target.is(ACC_FINAL) && (insn.getOpcode() == PUTFIELD || insn.getOpcode() == PUTSTATIC));
        return fits ? target : null;
    }

    /** A static call initializes its class even if its argument is null. */
    private static boolean isInitializedAnyway(ProgramMember method, ProgramMember target) {
        return !method.is(ACC_STATIC) || target.is(ACC_STATIC) || !method.owner.hasInitializers();
    }

    private boolean isInReach(ProgramMember method, ProgramMember target) {
        return method.users.stream().allMatch(user -> user.owner.equals(method.owner))
                || (visibility.isPublic(method.owner) && visibility.open(target));
    }

    @Override
    public void apply(ClassNode node, ProgramClass type) {
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode insn : method.instructions.toArray()) {
                ProgramClass owner = insn instanceof MethodInsnNode call && names.contains(call.name)
                        ? program.find(call.owner)
                        : null;
                AbstractInsnNode body = owner == null ? null : bodyOf(owner, (MethodInsnNode) insn);
                if (body != null) {
                    if (body instanceof MethodInsnNode inner && inner.name.equals("<init>")) {
                        method.instructions.insertBefore(insn, new InsnNode(POP));
                    }
                    method.instructions.set(insn, body);
                }
            }
        }
    }

    private @Nullable AbstractInsnNode bodyOf(ProgramClass owner, MethodInsnNode call) {
        for (ProgramClass ancestor : call.name.equals("<init>") ? List.of(owner) : owner.ancestors()) {
            ProgramMember callee = ancestor.members.get(ProgramMember.key(call.name, call.desc));
            if (callee != null && inlined.contains(callee)) {
                AbstractInsnNode body =
                        Objects.requireNonNull(callee.forwardsTo).clone(Map.of());
                if (body instanceof MethodInsnNode inner
                        && inner.getOpcode() == INVOKESPECIAL
                        && !callee.isConstructor()) {
                    inner.setOpcode(INVOKEVIRTUAL); // nothing overrides it
                }
                return body;
            }
        }
        return null;
    }
}
