package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What the JVM tracks about a frame besides its values: how many locks it holds, and whether it has yet to call
 * {@code super()}. Paths that differ in either must not share a block.
 */
public final class FrameStates {
    private final Locks locks;

    /** The blocks that end ahead of the call of {@code super()}. */
    private final BitSet uninitialized = new BitSet();

    public FrameStates(Function function) {
        locks = new Locks(function);
        if (function.isConstructor()) {
            findPrologue(function);
        }
    }

    /** A number that is equal for two blocks if they end in the same state. */
    public int atEnd(Block block) {
        return 2 * locks.depthAtEnd(block) + (uninitialized.get(block.id()) ? 1 : 0);
    }

    private void findPrologue(Function function) {
        BitSet seen = new BitSet();
        List<Block> work = new ArrayList<>(List.of(function.entry()));
        while (!work.isEmpty()) {
            Block block = work.removeLast();
            Inst superCall = block.first();
            while (superCall != null && !superCall.initializesThis()) {
                superCall = superCall.next();
            }
            uninitialized.set(block.id(), superCall == null);
            for (int i = 0; i < block.successorCount(); i++) {
                Edge edge = block.successor(i);
                boolean isAhead = superCall == null || (edge.isCatch() && block.thrower() == superCall);
                if (isAhead && !seen.get(edge.target().id())) {
                    seen.set(edge.target().id());
                    work.add(edge.target());
                }
            }
        }
    }
}
