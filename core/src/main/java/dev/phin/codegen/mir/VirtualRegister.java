package dev.phin.codegen.mir;

import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value as loads and stores name it. It gets a slot only if some load of it remains. */
public final class VirtualRegister {
    /** Null for a copy that lowering made. */
    public final @Nullable Value value;

    public final Type type;
    public final @Nullable Variable variable;

    /** The value of the input that it holds, if any. */
    public @Nullable Value original;

    /** May its variable's name mislead? */
    public boolean isAliased;

    /** The block that defines it. */
    public MachineBlock block;

    /** The instruction that does; null for a parameter of the method and for a phi in a slot. */
    public @Nullable MachineInst store;

    /** For a phi in a slot, how it gets there. */
    public List<Move> moves = List.of();

    public boolean isParameter;

    /** Loads of it, and moves from it. */
    public int loads;

    public boolean hasRelease;

    /** Must its slot forget it after its last use, because the input would not have kept it there? */
    public boolean isTransient;

    /** The slots of the input that may let go of it, as in {@link Value#homes}. */
    public long homes;

    /** Where {@code LiveIntervals} lists its uses. */
    public int lastSite;

    public LiveInterval ranges = LiveInterval.NONE;

    public @Nullable Web web;

    public VirtualRegister(@Nullable Value value, Type type, @Nullable Variable variable, MachineBlock block) {
        this.value = value;
        isAliased = value != null && value.isAliased();
        original = value == null ? null : value.original();
        this.type = type;
        this.variable = variable;
        this.block = block;
        boolean isKept = variable != null && variable.isParameter() && !variable.isReassigned();
        homes = type.isPrimitive() || isKept
                ? 0
                : value != null ? value.homes() : variable != null ? 1L << variable.slot() : 0;
    }

    public boolean hasMisleadingName() {
        return isAliased
                && variable != null
                && variable.name() != null
                && (!variable.isParameter() || variable.isReassigned());
    }

    public boolean isPhi() {
        return !moves.isEmpty();
    }

    public boolean needsSlot() {
        return loads > 0 || isParameter || isPhi();
    }

    /** Once it lives on in another slot, its own must not outlast what the input's variable did. */
    public void noteCopied() {
        isTransient |= type.isReference() && !hasRelease && variable != null && variable.isReassigned();
    }

    public Web web() {
        return Objects.requireNonNull(web);
    }

    public int slot() {
        return web().slot;
    }
}
