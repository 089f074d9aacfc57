package dev.phin.lift;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A basic block of the bytecode, or the landing in front of a handler, which has no instructions. */
final class BytecodeBlock {
    /** An edge whose arguments wait for its target's parameters, with the frame that it carries. */
    record Arrival(Edge edge, Snapshot frame) {}

    final int start;
    final boolean isLanding;
    final List<BytecodeBlock> successors = new ArrayList<>(2);
    final List<Arrival> arrivals = new ArrayList<>(2);
    int end;

    /** Where it goes on to without an exception. */
    final List<BytecodeBlock> exits = new ArrayList<>(2);

    /** For {@link Holds}: the slots whose objects no call from here on is sure to find. */
    @Nullable
    BitSet ending;

    /** The slots that its frame lists as objects, and those that were listed at the end of a predecessor. */
    @Nullable
    BitSet listed;

    @Nullable
    BitSet inherited;

    /** Its place in reverse postorder; -1 if it is dead code. */
    int order = -1;

    /** Does an edge enter it from a basic block that is lifted later? */
    boolean isLoopHeader;
    /** Does such an edge come from a basic block that starts before it? */
    boolean loopsFromAbove;
    /** The lowest and the highest start of a basic block that leads here. The method's entry counts as -1. */
    int firstSource = Integer.MAX_VALUE;

    int lastSource = -1;

    @Nullable
    Block block;

    /** Once it is lifted: where in a frame each parameter's argument is. */
    int @Nullable [] parameterCells;

    BytecodeBlock(int start, boolean isLanding) {
        this.start = start;
        this.end = start;
        this.isLanding = isLanding;
    }
}
