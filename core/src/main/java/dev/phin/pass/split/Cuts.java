package dev.phin.pass.split;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Use;
import dev.phin.transform.extract.Extractor;
import java.util.ArrayList;
import java.util.List;

/** Cuts blocks short, so that a region can start and end wherever few values are live. */
final class Cuts {
    private static final int PIECES_PER_HELPER = 32;
    private static final int SHORTEST = 6;
    private static final int UNINITIALIZED_WEIGHT = 1000;

    private Cuts() {}

    static void cut(Function function, Extractor extractor, int cap) {
        int grain = Math.max(SHORTEST, cap / PIECES_PER_HELPER);
        int[] usesLeft = new int[function.valueLimit()];
        for (Block block : function.blocks()) {
            List<Inst> cuts = choose(block, extractor, grain, usesLeft);
            // From the end, so that each instruction moves once.
            for (int i = cuts.size() - 1; i >= 0; i--) {
                block.splitBefore(cuts.get(i));
            }
        }
        function.renumber();
    }

    /** The instructions that should start a block: in each stretch of a grain or two, where least is pending. */
    private static List<Inst> choose(Block block, Extractor extractor, int grain, int[] usesLeft) {
        List<Inst> cuts = new ArrayList<>();
        Inst best = null;
        int bestPending = 0;
        int bytesAtBest = 0;
        int bytes = 0;
        int pending = 0;
        boolean afterPinned = block.isEntry();
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            boolean pinned = inst.op() == Op.CAUGHT || inst.op() == Op.MONITOR_EXIT || extractor.isPinned(inst);
            boolean isFirst = inst == block.first() && !block.isEntry();
            boolean forced = pinned != afterPinned && !(pinned && block.isEntry() && cuts.isEmpty());
            if (!isFirst && inst.op() != Op.GOTO && (forced || inst.op() == Op.MONITOR_ENTER || followsLock(inst))) {
                cuts.add(inst);
                best = null;
                bytes = 0;
            } else if (bytes >= grain && !pinned && inst.op() != Op.GOTO && inst.op() != Op.RELEASE) {
                if (best == null || pending < bestPending) {
                    best = inst;
                    bestPending = pending;
                    bytesAtBest = bytes;
                }
                if (bytes >= 2 * grain || bestPending == 0) {
                    cuts.add(best);
                    best = null;
                    bytes -= bytesAtBest;
                }
            }
            afterPinned = pinned;
            bytes += BlockOrder.bytesOf(inst);
            pending += pendingChange(inst, usesLeft);
        }
        return cuts;
    }

    private static boolean followsLock(Inst inst) {
        Inst previous = inst.previous();
        return previous != null && previous.op() == Op.MONITOR_ENTER;
    }

    /** Counts the values that the block has computed and has yet to use for the last time. */
    private static int pendingChange(Inst inst, int[] usesLeft) {
        int change = 0;
        for (int i = 0; i < inst.operandCount() && inst.op() != Op.RELEASE; i++) {
            if (inst.operand(i) instanceof Inst operand
                    && operand.block() == inst.block()
                    && --usesLeft[operand.id()] == 0) {
                change -= weight(operand);
            }
        }
        for (Use use = inst.firstUse(); use != null; use = use.next()) {
            usesLeft[inst.id()] += use.isRelease() ? 0 : 1;
        }
        return change + (usesLeft[inst.id()] > 0 ? weight(inst) : 0);
    }

    private static int weight(Inst value) {
        return value.type().isUninitialized() ? UNINITIALIZED_WEIGHT : 1;
    }
}
