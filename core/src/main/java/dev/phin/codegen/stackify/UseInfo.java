package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import org.jspecify.annotations.Nullable;

/** What stackification knows of one value: where it is made and used, counted in instructions along the blocks. */
final class UseInfo {
    /** Named values are not worth the frames that a long wait on the stack makes larger. */
    private static final int NAMED_REACH = 4;

    final VirtualRegister register;
    final int made;
    int count;
    int usesLeft;
    int moves;
    int lastUse;
    int lastBlock;

    /** Its place on the operand stack, for as long as an instruction might still take it from there. */
    OperandStack.@Nullable Waiting waiting;

    private int firstUse;
    private int firstBlock;
    private int lastUseNearby;
    private boolean keepsForLast;

    UseInfo(VirtualRegister register, int made) {
        this.register = register;
        this.made = made;
    }

    /** A use at the bottom of an expression can work on a duplicate, and so leave the original to a later one. */
    void noteUse(int time, MachineBlock block, boolean atBottom) {
        if (count++ == 0) {
            firstUse = time;
            firstBlock = block.index;
            keepsForLast = atBottom;
        }
        usesLeft++;
        lastUse = time;
        lastBlock = block.index;
        lastUseNearby = block == register.block ? time : lastUseNearby;
    }

    /** The use that should take it from the stack, or -1. */
    int consumer(SeseRegions regions) {
        int home = register.block.index;
        boolean usedNearby = count > 0 && firstBlock == home;
        boolean travels = count > 0
                && lastBlock != home
                && moves == 0
                && !register.hasRelease
                && (register.variable == null || (count == 1 && lastBlock - home <= NAMED_REACH))
                && regions.isClosed(home, lastBlock);
        if (travels && (keepsForLast || !usedNearby)) {
            return lastUse;
        }
        return !usedNearby ? -1 : keepsForLast ? lastUseNearby : firstUse;
    }

    /** How much is lost if it cannot stay on the stack: 0 to 2. */
    int claim() {
        boolean once = count == 1 && moves == 0;
        if (register.variable != null) {
            return once ? 1 : 0;
        }
        boolean allocated = register.value instanceof Inst inst && (inst.op() == Op.NEW || inst.op() == Op.NEW_ARRAY);
        return once || allocated || (keepsForLast && moves == 0) ? 2 : 1;
    }
}
