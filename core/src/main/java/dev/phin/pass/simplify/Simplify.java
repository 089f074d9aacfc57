package dev.phin.pass.simplify;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.Cleanup;
import dev.phin.transform.Folder;

/** Applies the identities of {@link Algebra} and {@link Comparisons} to each instruction. */
public final class Simplify implements Pass {
    @Override
    public String name() {
        return "simplify";
    }

    @Override
    public String description() {
        return "rewrites integer arithmetic and comparisons into shorter forms";
    }

    @Override
    public void run(Function function, Context context) {
        boolean decided = false;
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(); inst != null; ) {
                Inst next = inst.next();
                int saved = inst.op() == Op.IF ? Comparisons.simplify(inst) : Algebra.simplify(inst);
                if (saved > 0) {
                    context.changed(function, saved);
                }
                inst = next;
            }
            decided |= block.terminator().op() == Op.IF && Folder.edgeTaken(block.terminator()) != Folder.UNDECIDED;
        }
        if (decided) {
            context.changed(function, Cleanup.run(function).bytesSaved());
        }
    }
}
