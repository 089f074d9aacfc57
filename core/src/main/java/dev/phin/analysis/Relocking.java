package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import java.util.BitSet;

/** Finds the locks that HotSpot may fail to pair. It does so by following copies, which SSA form does not keep. */
public final class Relocking {
    private Relocking() {}

    /**
     * Does it lock a literal, or under a lock a value that it locks elsewhere too? The input may have hidden that from
     * HotSpot behind a copy or a merge, and no instruction could hide it again.
     */
    public static boolean occursIn(Function function) {
        if (!function.hasMonitors()) {
            return false;
        }
        Locks locks = new Locks(function);
        BitSet locked = new BitSet();
        BitSet lockedAgain = new BitSet();
        BitSet lockedUnderLock = new BitSet();
        for (Block block : function.blocks()) {
            int held = locks.held(block).depth();
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                held -= inst.op() == Op.MONITOR_EXIT ? 1 : 0;
                if (inst.op() == Op.MONITOR_ENTER) {
                    Value object = uncast(inst.operand(0));
                    if (object instanceof Literal) {
                        return true;
                    }
                    lockedAgain.set(object.id(), locked.get(object.id()));
                    if (held++ > 0) {
                        lockedUnderLock.set(object.id());
                    }
                    locked.set(object.id());
                }
            }
        }
        return lockedAgain.intersects(lockedUnderLock);
    }

    private static Value uncast(Value value) {
        Value object = value;
        while (object instanceof Inst cast && cast.op() == Op.CHECK_CAST) {
            object = cast.operand(0);
        }
        return object;
    }
}
