package dev.phin.stack;

import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value as loads and stores name it. It gets a slot only if some load of it remains. */
final class Local {
    /** Null for a copy that lowering made. */
    final @Nullable Value value;

    final Type type;
    final @Nullable Variable variable;

    /** The value of the input that it holds, if any. */
    @Nullable
    Value original;

    /** May its variable's name mislead? */
    boolean isAliased;

    /** The chunk that defines it. */
    Chunk chunk;

    /** The step that does; null for a parameter of the method and for a phi in a slot. */
    @Nullable
    Step store;

    /** For a phi in a slot, how it gets there. */
    List<Move> moves = List.of();

    boolean isParameter;

    /** Loads of it, and moves from it. */
    int loads;

    boolean hasRelease;

    /** Must its slot forget it after its last use, because the input would not have kept it there? */
    boolean isTransient;

    /** The slots of the input that may let go of it, as in {@link Value#homes}. */
    long homes;

    /** Where {@link LiveRanges} lists its uses. */
    int lastSite;

    Ranges ranges = Ranges.NONE;

    @Nullable
    Web web;

    Local(@Nullable Value value, Type type, @Nullable Variable variable, Chunk chunk) {
        this.value = value;
        isAliased = value != null && value.isAliased();
        original = value == null ? null : value.original();
        this.type = type;
        this.variable = variable;
        this.chunk = chunk;
        boolean isKept = variable != null && variable.isParameter() && !variable.isReassigned();
        homes = type.isPrimitive() || isKept
                ? 0
                : value != null ? value.homes() : variable != null ? 1L << variable.slot() : 0;
    }

    boolean hasMisleadingName() {
        return isAliased
                && variable != null
                && variable.name() != null
                && (!variable.isParameter() || variable.isReassigned());
    }

    boolean isPhi() {
        return !moves.isEmpty();
    }

    boolean needsSlot() {
        return loads > 0 || isParameter || isPhi();
    }

    /** Once it lives on in another slot, its own must not outlast what the input's variable did. */
    void noteCopied() {
        isTransient |= type.isReference() && !hasRelease && variable != null && variable.isReassigned();
    }

    Web web() {
        return Objects.requireNonNull(web);
    }

    int slot() {
        return web().slot;
    }
}
