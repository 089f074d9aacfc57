package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code this} can be used: not in a static method, not before a constructor has called {@code super()}, and not
 * once the method has let go of it.
 */
public final class Receiver {
    private final Dominators dominators;
    /** The values that are the initialized object. A constructor has one for each call of another, and their merges. */
    private final List<Value> selves = new ArrayList<>(1);

    private final BitSet released = new BitSet();

    public Receiver(Function function, Dominators dominators) {
        this.dominators = dominators;
        if (function.isStatic()) {
            return;
        }
        Param receiver = function.entry().params().getFirst();
        if (receiver.type().isUninitialized()) {
            findInitialized(receiver);
        } else {
            selves.add(receiver);
        }
        for (Value self : selves) {
            for (Use use = self.firstUse(); use != null; use = use.next()) {
                if (use.isRelease()) {
                    markReleasedAfter(use.user().block());
                }
            }
        }
    }

    /** The value that is {@code this} at the start of a block other than the entry, or null if there is none to use. */
    public @Nullable Value at(Block block) {
        if (released.get(block.id())) {
            return null;
        }
        for (Value self : selves) {
            if (self.block() == block ? self instanceof Param : dominators.isAvailable(self, block)) {
                return self;
            }
        }
        return null;
    }

    private void findInitialized(Param uninitialized) {
        for (Use use = uninitialized.firstUse(); use != null; use = use.next()) {
            if (use.user() instanceof Inst inst && inst.op() == Op.INIT) {
                selves.add(inst);
            }
        }
        for (int i = 0; i < selves.size(); i++) {
            for (Use use = selves.get(i).firstUse(); use != null; use = use.next()) {
                if (use.user() instanceof Edge edge) {
                    Param merge = edge.target().params().get(use.index());
                    if (!selves.contains(merge) && mergesOnlySelves(merge)) {
                        selves.add(merge);
                    }
                }
            }
        }
    }

    private boolean mergesOnlySelves(Param merge) {
        for (Edge edge : merge.block().predecessors()) {
            Value argument = edge.argument(merge.index());
            if (argument != merge && !selves.contains(argument)) {
                return false;
            }
        }
        return true;
    }

    private void markReleasedAfter(Block start) {
        List<Block> work = new ArrayList<>(List.of(start));
        while (!work.isEmpty()) {
            Block block = work.removeLast();
            for (int i = 0; i < block.successorCount(); i++) {
                Block next = block.successor(i).target();
                if (!released.get(next.id())) {
                    released.set(next.id());
                    work.add(next);
                }
            }
        }
    }
}
