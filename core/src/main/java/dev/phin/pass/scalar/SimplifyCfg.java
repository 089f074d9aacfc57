package dev.phin.pass.scalar;

import dev.phin.ir.Block;
import dev.phin.ir.Demands;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Prices;
import dev.phin.transform.Cleanup;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Folds decided branches, bypasses empty blocks, joins chains of blocks and shares handlers that do the same. */
public final class SimplifyCfg implements Pass {
    @Override
    public String name() {
        return "simplify-cfg";
    }

    @Override
    public String description() {
        return "removes decided branches, empty blocks, needless handlers and trivial phis";
    }

    @Override
    public void run(Function function, Context context) {
        Cleanup cleanup = Cleanup.run(function);
        if (cleanup.changedAnything()) {
            context.changed(function, cleanup.bytesSaved());
        }
        int shared = shareLandings(function);
        if (shared > 0) {
            Cleanup.run(function);
            context.changed(function, shared * (Prices.JUMP + Prices.LOCAL));
        }
    }

    private static int shareLandings(Function function) {
        if (function.isConstructor() || function.hasMonitors()) {
            return 0;
        }
        Map<Block, Block> landingByTarget = null;
        int shared = 0;
        for (Block block : function.blocks()) {
            if (!isBareLanding(block)) {
                continue;
            }
            landingByTarget = landingByTarget == null ? new IdentityHashMap<>() : landingByTarget;
            Block twin = landingByTarget.putIfAbsent(block.edge(0).target(), block);
            if (twin != null && passSameArguments(twin, block) && unifyTypes(twin, block)) {
                for (Edge edge : List.copyOf(block.predecessors())) {
                    edge.redirect(twin);
                }
                function.removeBlock(block);
                shared++;
            }
        }
        return shared;
    }

    private static boolean isBareLanding(Block block) {
        return block.isLanding()
                && block.params().isEmpty()
                && block.terminator().op() == Op.GOTO
                && block.terminator().previous() == block.first();
    }

    private static boolean passSameArguments(Block a, Block b) {
        for (int i = 0; i < a.edge(0).argumentCount(); i++) {
            Value first = a.edge(0).argument(i);
            Value second = b.edge(0).argument(i);
            if (!first.sameAs(second) && !(first == a.first() && second == b.first())) {
                return false;
            }
        }
        return true;
    }

    /** The verifier checks every catch type against {@code Throwable}, so that type costs no class load. */
    private static boolean unifyTypes(Block kept, Block other) {
        Inst caught = Objects.requireNonNull(kept.first());
        if (caught.type().equals(Objects.requireNonNull(other.first()).type())) {
            return true;
        }
        if (!Demands.areMetBy(caught, Type.THROWABLE)) {
            return false;
        }
        caught.setType(Type.THROWABLE);
        caught.markAliased();
        return true;
    }
}
