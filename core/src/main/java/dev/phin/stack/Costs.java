package dev.phin.stack;

import dev.phin.ir.Constant;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;

/** Guesses at the costs that {@link Prices} leaves out: the slots that lowering will need, and speed. */
public final class Costs {
    /** Clearing a slot that Phin has put a reference in, scaled by how often that is needed. */
    private static final int CLEARING = 1;

    /** Methods up to this size seldom have more than four slots. */
    private static final int SMALL_METHOD = 100;

    private Costs() {}

    /** A load or a store of one more value in this function. */
    public static int local(Function function) {
        boolean crowded = function.entry().params().size() > 3 || function.inputSize() > SMALL_METHOD;
        return crowded ? 2 : 1;
    }

    /** Does the value go from its instruction to its only user on the operand stack? */
    public static boolean isStacked(Value value) {
        if (!(value instanceof Inst inst)) {
            return false;
        }
        Use only = inst.onlyUse();
        return only != null && (inst.variable() == null || only.user().block() == inst.block());
    }

    /** Bringing a value to the stack for one more use. */
    public static int push(Value value) {
        return Prices.ofPush(value, Costs::load);
    }

    private static int load(Value value) {
        Variable variable = value.variable();
        if (variable != null) {
            return Prices.ofLocal(variable.slot());
        }
        return value instanceof Param param && param.block().isEntry()
                ? Prices.ofLocal(param.index())
                : local(value.block().function());
    }

    /** Storing a value of this type in a slot that it did not have. */
    public static int store(Type type, Function function) {
        return local(function) + (type.isReference() ? CLEARING : 0);
    }

    /** The JIT inlines such a call by the receivers that it has seen there, so sharing one could slow it down. */
    public static boolean isDispatched(Inst call) {
        return call.op() == Op.INVOKE_INTERFACE
                || (call.op() == Op.INVOKE_VIRTUAL && !call.member().owner().startsWith("java/lang/String"));
    }

    /** Pushing a literal, with a share of its entry in the constant pool. */
    public static int literal(Literal literal) {
        boolean pooled = literal.constant() instanceof Constant.Numeric number && Immediates.size(number) == 0;
        return Prices.of(literal.constant()) + (pooled ? 3 : 0);
    }
}
