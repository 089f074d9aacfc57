package dev.phin.transform;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.stack.Prices;
import java.util.List;

/** Tidies the control-flow graph. No step can make the code larger. */
public final class Cleanup {
    /** A chain of branches that each decide the next takes a sweep apiece. Constant propagation needs just one. */
    private static final int MAX_SWEEPS = 32;

    private final Function function;
    private int edits;
    private int bytesSaved;

    private Cleanup(Function function) {
        this.function = function;
    }

    public static Cleanup run(Function function) {
        Cleanup cleanup = new Cleanup(function);
        int sweeps = 0;
        while (sweeps < MAX_SWEEPS && function.blocks().size() > 1 && cleanup.sweep(sweeps == 0)) {
            sweeps++;
        }
        return cleanup;
    }

    /** For a function that has lost edges, and so may hold blocks that nothing reaches. */
    public static Cleanup afterCuts(Function function) {
        Cfg.removeUnreachable(function);
        return run(function);
    }

    public boolean changedAnything() {
        return edits > 0;
    }

    /** An estimate. Joining blocks counts for nothing, since layout would have saved those jumps too. */
    public int bytesSaved() {
        return bytesSaved;
    }

    private boolean sweep(boolean isFirst) {
        int before = edits;
        List<Block> blocks = function.blocks();
        boolean cut = false;
        // Backward, so that edges move along a chain of empty blocks once.
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            cut |= dropIdleCatches(block);
            cut |= foldBranch(block);
            bypassIfEmpty(block);
        }
        if (cut) {
            bytesSaved += Prices.JUMP * Cfg.removeUnreachable(function);
        }
        if (!isFirst && edits == before) {
            return false;
        }
        edits += Phis.removeTrivial(function);
        for (Block block : function.blocks()) {
            while (!block.isRemoved() && canAbsorbSuccessor(block)) {
                block.absorbSuccessor();
                edits++;
            }
        }
        return edits > before;
    }

    private boolean dropIdleCatches(Block block) {
        Inst thrower = block.thrower();
        if (thrower == null || Effects.mayThrow(thrower)) {
            return false;
        }
        block.removeCatches();
        edits++;
        return true;
    }

    private boolean foldBranch(Block block) {
        Inst branch = block.terminator();
        if (branch.op() != Op.IF && branch.op() != Op.SWITCH) {
            return false;
        }
        int taken = Folder.edgeTaken(branch);
        if (taken == Folder.UNDECIDED && !hasOneDestination(block)) {
            return false;
        }
        bytesSaved += Prices.withOperands(branch);
        Cfg.keepOnly(block.edge(Math.max(taken, 0)));
        edits++;
        return true;
    }

    private static boolean hasOneDestination(Block block) {
        for (int i = 1; i < block.edges().size(); i++) {
            if (!block.edge(i).sameAs(block.edge(0))) {
                return false;
            }
        }
        return true;
    }

    private void bypassIfEmpty(Block block) {
        Inst jump = block.terminator();
        if (jump.op() != Op.GOTO || block.first() != jump || block.isEntry()) {
            return;
        }
        Edge out = block.edge(0);
        if (out.target() == block || !onlyPassesOn(block, out)) {
            return;
        }
        List<Edge> incoming = block.predecessors();
        while (!incoming.isEmpty()) {
            Edge in = incoming.getLast();
            in.setLine(in.line() == Inst.NO_LINE ? out.line() : in.line());
            in.redirect(out.target(), Cfg.argumentsAfter(in, out));
        }
        function.removeBlock(block);
        edits++;
    }

    private static boolean onlyPassesOn(Block block, Edge out) {
        for (Param param : block.params()) {
            for (Use use = param.firstUse(); use != null; use = use.next()) {
                if (use.user() != out) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean canAbsorbSuccessor(Block block) {
        if (block.terminator().op() != Op.GOTO || !block.catches().isEmpty()) {
            return false;
        }
        Block successor = block.edge(0).target();
        return successor != block && successor.predecessors().size() == 1;
    }
}
