package dev.phin.pass.scalar;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Costs;

/**
 * Reads an array's length in the test of a loop over it, where compilers keep it in a local. That saves the local, and
 * compiled code reads the length once in any case.
 */
public final class LoopBound implements Pass {
    @Override
    public String name() {
        return "loop-bound";
    }

    @Override
    public String description() {
        return "reads an array's length in the loop's test instead of keeping it in a local";
    }

    @Override
    public void run(Function function, Context context) {
        for (Block block : function.blocks()) {
            Inst jump = block.terminator();
            Inst length = jump.previous();
            if (jump.op() != Op.GOTO
                    || length == null
                    || length.op() != Op.ARRAY_LENGTH
                    || !block.catches().isEmpty()) {
                continue;
            }
            // With nothing in between, a null array fails just as early.
            Block header = block.edge(0).target();
            Inst test = header.terminator();
            Use only = length.onlyUse();
            if (header.first() == test
                    && only != null
                    && only.user() == test
                    && isNeededAfter(length.operand(0), header)) {
                length.moveBefore(test);
                context.changed(function, 2 * Costs.local(function));
            }
        }
    }

    /** Otherwise the array would take a slot, and stay reachable for longer. */
    private static boolean isNeededAfter(Value array, Block header) {
        for (Edge edge : header.edges()) {
            for (Inst inst = edge.target().first(); inst != null; inst = inst.next()) {
                if ((inst.op() == Op.ARRAY_LOAD || inst.op() == Op.ARRAY_STORE) && inst.operand(0) == array) {
                    return !(array instanceof Literal) && array.block() != edge.target();
                }
            }
        }
        return false;
    }
}
