package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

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
                    BitSet sources = sourcesOf(inst.operand(0));
                    if (sources.isEmpty()) {
                        return true;
                    }
                    if (held++ > 0 || !locks.areStructured()) {
                        lockedUnderLock.or(sources);
                    }
                    BitSet again = (BitSet) sources.clone();
                    again.and(locked);
                    lockedAgain.or(again);
                    locked.or(sources);
                }
            }
        }
        return lockedAgain.intersects(lockedUnderLock);
    }

    /** The values that it may be a copy of, through casts and phis; none if it can only be a literal. */
    private static BitSet sourcesOf(Value value) {
        BitSet sources = new BitSet();
        BitSet seen = new BitSet();
        List<Value> work = new ArrayList<>(List.of(value));
        while (!work.isEmpty()) {
            Value next = work.removeLast();
            if (next instanceof Literal || seen.get(next.id())) {
                continue;
            }
            seen.set(next.id());
            if (next instanceof Inst cast && cast.op() == Op.CHECK_CAST) {
                work.add(cast.operand(0));
            } else if (next instanceof Param phi && !phi.block().isEntry()) {
                for (Edge edge : phi.block().predecessors()) {
                    work.add(edge.argument(phi.index()));
                }
            } else {
                sources.set(next.id());
            }
        }
        return sources;
    }
}
