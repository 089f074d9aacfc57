package examples;

import dev.phin.ir.Block;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.Loop;
import java.util.stream.Stream;

/** Moves arithmetic that is the same in every round of a loop ahead of that loop. */
public final class LoopInvariantCodeMotion implements Pass {
    @Override
    public String name() {
        return "licm";
    }

    @Override
    public String description() {
        return "moves invariant arithmetic out of loops";
    }

    @Override
    public void run(Function function, Context context) {
        // Inner loops come first, so an instruction may leave several.
        for (Loop loop : Loop.allOf(function)) {
            for (Block block : loop.blocks()) {
                for (Inst inst : block.insts()) {
                    // The loop may never reach it, so it must not throw, as a division might.
                    boolean isPure = inst.op().isArithmetic() && Effects.of(inst) == Effects.NONE;
                    if (isPure && Stream.of(inst.operands()).allMatch(loop::isInvariant)) {
                        inst.moveBefore(loop.preheader().terminator());
                        context.changed(function, 0);
                    }
                }
            }
        }
    }
}
