package dev.phin.transform;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Gives edges their own copies of the short block that they lead to. */
public final class TailDuplication {
    private static final int MAX_INSTRUCTIONS = 6;

    private TailDuplication() {}

    /** Is it a short block that ends in a branch, with nothing that must stay the only one of its kind? */
    public static boolean canCopy(Block block) {
        int count = 0;
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            if (++count > MAX_INSTRUCTIONS || !Cloner.canCopy(inst) || Edits.feedsMonitor(inst)) {
                return false;
            }
        }
        for (Param param : block.params()) {
            if (Edits.feedsMonitor(param)) {
                return false;
            }
        }
        return block.edges().size() >= 2;
    }

    /** A copy whose branch is decided ends in a jump. No edge may pass a value of the block itself. */
    public static void copy(Block block, List<Edge> edges) {
        List<Value> originals = new ArrayList<>(block.params());
        originals.addAll(block.insts());
        originals.removeIf(value -> !isUsedElsewhere(value));
        List<SsaRepair> repairs = new ArrayList<>();
        for (Value original : originals) {
            repairs.add(new SsaRepair(original));
        }
        for (Edge in : edges) {
            Cloner cloner = new Cloner();
            cloner.enter(block, in.arguments());
            Block copy = block.function().addBlockAfter(in.source());
            for (Inst inst = block.first(); inst != null && inst.next() != null; inst = inst.next()) {
                cloner.copy(inst, copy);
            }
            Edge taken = cloner.edgeTaken(block);
            if (taken != null) {
                copy.jump(taken.target(), cloner.get(taken.arguments()));
            } else {
                cloner.copy(block.terminator(), copy);
                block.edges()
                        .forEach(out -> copy.addEdge(out.target(), cloner.get(out.arguments()))
                                .setLine(out.line()));
            }
            in.redirect(copy);
            for (int i = 0; i < repairs.size(); i++) {
                repairs.get(i).define(copy, cloner.get(originals.get(i)));
            }
        }
        repairs.forEach(SsaRepair::run);
    }

    private static boolean isUsedElsewhere(Value value) {
        for (Use use = value.firstUse(); use != null; use = use.next()) {
            if (use.user().block() != value.block()) {
                return true;
            }
        }
        return false;
    }
}
