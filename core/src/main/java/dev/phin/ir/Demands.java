package dev.phin.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the verifier asks of the type of each operand and argument. */
public final class Demands {
    private Demands() {}

    /**
     * The widest type that an operand may have, or null if only its present type is known to do: an array being
     * accessed, an uninitialized object, or a receiver that may have to be of the current class.
     */
    public static @Nullable Type of(Inst inst, int index) {
        Type present = inst.operand(index).type();
        if (!present.isReference()) {
            return present.isUninitialized() ? null : present;
        }
        Op op = inst.op();
        if (op.hasReceiver() && index == 0) {
            return receiver(inst);
        }
        if (op.isCall()) {
            String descriptor = op == Op.INVOKE_DYNAMIC
                    ? inst.callSite().descriptor()
                    : inst.member().descriptor();
            return Descriptors.parameters(descriptor).get(op.hasReceiver() ? index - 1 : index);
        }
        if (op == Op.PUT_FIELD || op == Op.PUT_STATIC) {
            return Type.of(inst.member().descriptor());
        }
        if (op == Op.RETURN) {
            return Descriptors.result(inst.block().function().descriptor());
        }
        if (op == Op.ARRAY_LENGTH || op == Op.ARRAY_LOAD || (op == Op.ARRAY_STORE && index == 0)) {
            return null;
        }
        return op == Op.THROW ? Type.THROWABLE : Type.OBJECT;
    }

    public static @Nullable Type of(Use use) {
        if (use.user() instanceof Edge edge) {
            return edge.target().params().get(use.index()).type();
        }
        return of((Inst) use.user(), use.index());
    }

    /** Would every use of the value still verify if it had this type? */
    public static boolean areMetBy(Value value, Type type) {
        if (value.type().equals(type)) {
            return true;
        }
        ClassUnit owner = value.block().function().owner();
        for (Use use = value.firstUse(); use != null; use = use.next()) {
            Type demand = of(use);
            boolean loadsToMerge = !owner.hasFrames() && use.user() instanceof Edge && type.kind() != Type.Kind.NULL;
            if (demand == null || loadsToMerge || !type.verifiesAs(demand, owner.hierarchy())) {
                return false;
            }
        }
        return true;
    }

    /**
     * The type for a new parameter that merges these values and feeds one demand (null if it is not known), or null if
     * the verifier could reject the merge or load a class for it.
     */
    public static @Nullable Type merge(List<Value> values, @Nullable Type demand, ClassUnit owner) {
        Type common = Type.NULL;
        boolean differ = false;
        for (Value value : values) {
            Type type = value.type();
            if (type.isUninitialized()) {
                return null;
            }
            if (type.kind() != Type.Kind.NULL) {
                differ |= common.kind() != Type.Kind.NULL && !common.equals(type);
                common = type;
            }
        }
        if (!differ) {
            return common;
        }
        if (demand == null) {
            return null;
        }
        Hierarchy hierarchy = owner.hierarchy();
        for (Value value : values) {
            Type type = value.type();
            boolean loads = owner.isInferred() && type.kind() != Type.Kind.NULL && !hierarchy.isPlatform(type.name());
            if (loads || !type.verifiesAs(demand, hierarchy)) {
                return null;
            }
        }
        return demand;
    }

    private static @Nullable Type receiver(Inst inst) {
        ClassUnit owner = inst.block().function().owner();
        Member member = inst.member();
        if (inst.op() == Op.INVOKE_SPECIAL) {
            return Type.reference(owner.name());
        }
        boolean unrestricted = inst.op() == Op.INVOKE_INTERFACE
                || member.owner().equals(owner.name())
                || owner.hierarchy().needsOwnReceiver(member) == Answer.NO;
        return unrestricted ? Type.reference(member.owner()) : null;
    }
}
