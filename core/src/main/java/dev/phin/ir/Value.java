package dev.phin.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that can be an operand: a block's parameter, an instruction's result or a literal. */
public abstract sealed class Value permits Param, Inst, Literal {
    int id = -1;

    @Nullable
    Use firstUse;

    int useCount;
    private Type type;
    private @Nullable Variable variable;
    private boolean aliased;
    private long homes;
    private @Nullable Value original;

    Value(Type type) {
        this.type = type;
    }

    /** Dense within the function, below {@link Function#valueLimit}. Literals have -1. */
    public final int id() {
        return id;
    }

    public final Type type() {
        return type;
    }

    public final void setType(Type type) {
        this.type = type;
    }

    /** The block that defines it. A literal has none. */
    public abstract Block block();

    /** The local that the input kept it in, if any. */
    public final @Nullable Variable variable() {
        return variable;
    }

    public final void setVariable(@Nullable Variable variable) {
        this.variable = variable;
    }

    /** Takes over the variable of a value that it stands for. */
    public final void nameLike(Value model) {
        variable = model.variable;
        aliased = model.aliased;
        homes |= model.homes;
        original = model.original();
    }

    /** The slots that the input stored it to: a bit for each, modulo 64. */
    public final long homes() {
        return variable == null ? homes : homes | 1L << variable.slot();
    }

    public final void addHome(int slot) {
        homes |= 1L << slot;
    }

    /** The value of the input that it stands for, by way of {@link #nameLike}, or else itself. */
    public final Value original() {
        return original == null ? this : original;
    }

    /** Does it also stand for something other than its variable, so that the name could mislead? */
    public final boolean isAliased() {
        return aliased;
    }

    public final void markAliased() {
        aliased = true;
    }

    /** Notes that the input reads it through this variable, or through none. */
    public final void noteReadAs(@Nullable Variable other) {
        if (variable != null && variable != other) {
            aliased |= variable.isReassigned() || (other != null && other.name() != null);
        }
    }

    /** The start of the list of uses; see {@link Use#next}. Literals keep no list. */
    public final @Nullable Use firstUse() {
        return firstUse;
    }

    /** A copy of the list of uses, safe to walk while they change. */
    public final List<Use> uses() {
        List<Use> uses = new ArrayList<>(useCount);
        for (Use use = firstUse; use != null; use = use.next) {
            uses.add(use);
        }
        return uses;
    }

    /** Counts every use, releases too. */
    public final int useCount() {
        return useCount;
    }

    /** Has it a use other than a release? */
    public final boolean isUsed() {
        for (Use use = firstUse; use != null; use = use.next) {
            if (!use.isRelease()) {
                return true;
            }
        }
        return false;
    }

    public final boolean isReleased() {
        for (Use use = firstUse; use != null; use = use.next) {
            if (use.isRelease()) {
                return true;
            }
        }
        return false;
    }

    /** Its only use other than releases, or null if it has none or several. */
    public final @Nullable Use onlyUse() {
        Use only = null;
        for (Use use = firstUse; use != null; use = use.next) {
            if (!use.isRelease()) {
                if (only != null) {
                    return null;
                }
                only = use;
            }
        }
        return only;
    }

    public final void replaceUsesWith(Value other) {
        if (other == this) {
            return;
        }
        other.homes |= homes();
        if (aliased && !(other instanceof Literal)) {
            other.aliased = true;
        } else if (isUsed()) {
            other.noteReadAs(variable);
        }
        for (Use use = firstUse; use != null; use = firstUse) {
            use.set(other);
        }
    }

    /** Is it the same value, or an equal literal? Use this in place of {@code ==} for operands. */
    public final boolean sameAs(Value other) {
        return this == other
                || (this instanceof Literal a
                        && other instanceof Literal b
                        && a.constant().equals(b.constant()));
    }

    /** A hash that is equal for values which are {@linkplain #sameAs the same}. */
    public final int sameHash() {
        return this instanceof Literal literal ? literal.constant().hashCode() : id;
    }

    /** Is it the literal {@code null}? */
    public final boolean isNull() {
        return this instanceof Literal literal && literal.constant() == Constant.Null.NULL;
    }

    /** Is it an object by the way that it was made? */
    public final boolean isNonNull() {
        if (this instanceof Inst inst) {
            Op op = inst.op();
            return op == Op.NEW
                    || op == Op.INIT
                    || op == Op.NEW_ARRAY
                    || op == Op.CAUGHT
                    || (op == Op.LDC
                            && type.kind() == Type.Kind.REFERENCE
                            && !(inst.payload() instanceof Constant.Dynamic));
        }
        return this instanceof Param param ? param.isReceiver() : type.kind() == Type.Kind.REFERENCE;
    }
}
