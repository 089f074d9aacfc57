package dev.phin.stack;

import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import org.jspecify.annotations.Nullable;

/** What scheduling knows of one value: where it is made and used, counted in instructions along the chunks. */
final class Flow {
    /** Named values are not worth the frames that a long wait on the stack makes larger. */
    private static final int NAMED_REACH = 4;

    final Local local;
    final int made;
    int uses;
    int usesLeft;
    int moves;
    int lastUse;
    int lastChunk;

    /** Its place on the operand stack, for as long as an instruction might still take it from there. */
    Operands.@Nullable Waiting waiting;

    private int firstUse;
    private int firstChunk;
    private int lastUseNearby;
    private boolean keepsForLast;

    Flow(Local local, int made) {
        this.local = local;
        this.made = made;
    }

    /** A use at the bottom of an expression can work on a duplicate, and so leave the original to a later one. */
    void noteUse(int time, Chunk chunk, boolean atBottom) {
        if (uses++ == 0) {
            firstUse = time;
            firstChunk = chunk.index;
            keepsForLast = atBottom;
        }
        usesLeft++;
        lastUse = time;
        lastChunk = chunk.index;
        lastUseNearby = chunk == local.chunk ? time : lastUseNearby;
    }

    /** The use that should take it from the stack, or -1. */
    int consumer(Stretches stretches) {
        int home = local.chunk.index;
        boolean usedNearby = uses > 0 && firstChunk == home;
        boolean travels = uses > 0
                && lastChunk != home
                && moves == 0
                && !local.hasRelease
                && (local.variable == null || (uses == 1 && lastChunk - home <= NAMED_REACH))
                && stretches.isClosed(home, lastChunk);
        if (travels && (keepsForLast || !usedNearby)) {
            return lastUse;
        }
        return !usedNearby ? -1 : keepsForLast ? lastUseNearby : firstUse;
    }

    /** How much is lost if it cannot stay on the stack: 0 to 2. */
    int claim() {
        boolean once = uses == 1 && moves == 0;
        if (local.variable != null) {
            return once ? 1 : 0;
        }
        boolean allocated = local.value instanceof Inst inst && (inst.op() == Op.NEW || inst.op() == Op.NEW_ARRAY);
        return once || allocated || (keepsForLast && moves == 0) ? 2 : 1;
    }
}
