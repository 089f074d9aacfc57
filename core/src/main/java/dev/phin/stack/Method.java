package dev.phin.stack;

import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function on its way to stack code: what the stages of lowering share. */
final class Method {
    final Function function;
    final boolean forSize;
    final Hierarchy hierarchy;

    /** In the current order, the entry first. */
    List<Chunk> chunks = List.of();

    /** In the order of their making, the method's parameters first. */
    final List<Local> locals = new ArrayList<>();

    int slots;
    boolean hasCalls;
    boolean releasesSlots;

    Method(Function function, boolean forSize) {
        this.function = function;
        this.forSize = forSize;
        hierarchy = function.owner().hierarchy();
    }

    Local addLocal(@Nullable Value value, Type type, @Nullable Variable variable, Chunk chunk) {
        Local local = new Local(value, type, variable, chunk);
        locals.add(local);
        return local;
    }

    List<Local> parameters() {
        return locals.subList(0, function.entry().params().size());
    }

    /** Does anything but a parameter need a slot? */
    boolean hasOwnLocals() {
        for (Local local : locals) {
            if (!local.isParameter && local.needsSlot()) {
                return true;
            }
        }
        return false;
    }

    /** Debuggers and agents expect parameters to stay in their slots, and the verifier an uninitialized receiver. */
    boolean reserves(Local parameter) {
        return (!forSize && function.origin() == null) || parameter.type.isUninitialized();
    }

    /**
     * Should it look like a compiler's work, with a slot for each variable throughout its scope and no statement inside
     * an expression? Debuggers and decompilers need that. In a huge method, bytes matter more.
     */
    boolean staysReadable() {
        return !forSize && function.origin() == null && function.inputSize() <= Prices.LARGEST_COMPILED;
    }

    /** Tools that turn each return into a jump need the stack to hold nothing but the result. */
    boolean mayLeaveStackAt(Step exit) {
        return exit.kind == Step.Kind.INST || (forSize && exit.kind == Step.Kind.RETURN);
    }
}
