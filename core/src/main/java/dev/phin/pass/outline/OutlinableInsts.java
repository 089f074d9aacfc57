package dev.phin.pass.outline;

import dev.phin.analysis.Loops;
import dev.phin.analysis.Reflection;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import dev.phin.stack.Costs;
import dev.phin.transform.extract.Extractor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the instructions of a function that may move to a shared helper. */
final class OutlinableInsts {
    private OutlinableInsts() {}

    /** Appends them in order, with null wherever a run has to end. */
    static void collect(Function function, List<@Nullable OutlinableInst> outlinables) {
        if (function.hasMonitors()) {
            return;
        }
        boolean needsSelf = Effects.mayAwaitInitializer(function);
        Value self = needsSelf ? function.entry().params().getFirst() : null;
        Loops loops = function.blocks().size() > 1 ? new Loops(function) : null;
        Extractor extractor = new Extractor(function);
        for (Block block : function.blocks()) {
            boolean throwing = block.terminator().op() == Op.THROW;
            boolean isCold = throwing || function.isClassInitializer();
            if (!throwing && loops != null && loops.depth(block) > 0) {
                continue;
            }
            boolean reflects = hasLookup(block);
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                boolean movable = !reflects
                        && (self == null || isUsable(self))
                        && canShare(inst, isCold)
                        && block.thrower() != inst
                        && !extractor.isPinned(inst);
                outlinables.add(movable ? new OutlinableInst(inst, self, isCold) : null);
                if (block.isEntry() && inst.op() == Op.INIT && inst.operand(0) == self) {
                    self = inst;
                }
            }
        }
    }

    /** The code that makes its arguments has to stay with it. */
    private static boolean hasLookup(Block block) {
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            if (Reflection.isLookup(inst)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isUsable(Value self) {
        Variable variable = self.variable();
        return !self.type().isUninitialized() && (variable == null || !variable.isReassigned());
    }

    private static boolean canShare(Inst inst, boolean isCold) {
        if ((Effects.of(inst) & (Effects.PINNED | Effects.RELEASES)) != 0
                || inst.op() == Op.INVOKE_DYNAMIC
                || inst.payload() instanceof Constant.Dynamic
                || inst.annotations() != null) {
            return false;
        }
        return isCold || !isProfiled(inst);
    }

    /** HotSpot compiles these for the classes that it has seen there, and callers that share one would blur that. */
    private static boolean isProfiled(Inst inst) {
        return Costs.isDispatched(inst) || inst.op() == Op.CHECK_CAST || inst.op() == Op.INSTANCE_OF;
    }
}
