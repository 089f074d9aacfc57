package dev.phin.pass.scalar;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Prices;
import dev.phin.transform.Cfg;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Deletes instructions and phis whose results never reach an effect, also those that feed each other in a cycle. It
 * deletes no branch, so a loop that never ends still does not.
 */
public final class Dce implements Pass {
    @Override
    public String name() {
        return "dce";
    }

    @Override
    public String description() {
        return "deletes code whose result is unused and that has no effect";
    }

    @Override
    public void run(Function function, Context context) {
        boolean[] live = markLive(function);
        BitSet doomed = new BitSet();
        int bytes = 0;
        boolean changed = false;
        boolean cut = false;
        List<Inst> dead = new ArrayList<>(0);
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (!live[inst.id()]
                        && (inst.op() != Op.RELEASE || (inst.operand(0) instanceof Literal && !inst.releasesSlot()))) {
                    bytes += inst.op() == Op.RELEASE ? 0 : Prices.withOperands(inst) + 1;
                    cut |= block.thrower() == inst;
                    dead.add(inst);
                }
            }
        }
        for (Inst inst : dead) {
            inst.remove();
        }
        for (Block block : function.blocks()) {
            doomed.clear();
            for (int i = 0; i < block.params().size() && !block.isEntry(); i++) {
                doomed.set(i, !live[block.params().get(i).id()]);
            }
            if (!doomed.isEmpty()) {
                block.removeParams(doomed);
                changed = true;
            }
        }
        if (cut) {
            Cfg.removeUnreachable(function);
        }
        if (changed || !dead.isEmpty()) {
            context.changed(function, bytes);
        }
    }

    private static boolean[] markLive(Function function) {
        boolean[] live = new boolean[function.valueLimit()];
        List<Value> work = new ArrayList<>();
        List<Block> blocks = function.blocks();
        // Backward, most instructions are met after a live user, and their effects need not be looked up.
        for (int i = blocks.size() - 1; i >= 0; i--) {
            for (Inst inst = blocks.get(i).last(); inst != null; inst = inst.previous()) {
                if (inst.op() != Op.RELEASE) {
                    if (!live[inst.id()]
                            && (inst.type().isVoid() || !Effects.isRemovable(Effects.of(inst, function)))) {
                        markAll(inst, live, work);
                    }
                } else if (inst.isClearing() && inst.operand(0) instanceof Param phi) {
                    // Its arguments sit in a slot, and this is the only way to have that cleared.
                    markAll(phi, live, work);
                }
            }
        }
        return live;
    }

    private static void markAll(Value root, boolean[] live, List<Value> work) {
        mark(root, live, work);
        while (!work.isEmpty()) {
            Value value = work.removeLast();
            if (value instanceof Inst inst) {
                for (int i = 0; i < inst.operandCount(); i++) {
                    mark(inst.operand(i), live, work);
                }
            } else if (value instanceof Param phi) {
                for (Edge edge : phi.block().predecessors()) {
                    mark(edge.argument(phi.index()), live, work);
                }
            }
        }
    }

    private static void mark(Value value, boolean[] live, List<Value> work) {
        if (!(value instanceof Literal) && !live[value.id()]) {
            live[value.id()] = true;
            work.add(value);
        }
    }
}
