package dev.phin.pass.scalar;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Cfg;
import dev.phin.transform.Cleanup;
import dev.phin.transform.Edits;
import dev.phin.transform.Folder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sparse conditional constant propagation, after Wegman and Zadeck: values are taken to be constant, and blocks to be
 * unreachable, until shown otherwise. A constant replaces a value only where pushing it is no dearer.
 */
public final class Sccp implements Pass {
    @Override
    public String name() {
        return "sccp";
    }

    @Override
    public String description() {
        return "propagates constants through arithmetic, phis and branches";
    }

    @Override
    public void run(Function function, Context context) {
        if (hasSeed(function)) {
            Solver solver = new Solver(function);
            solver.solve();
            solver.rewrite(context);
        }
    }

    /** Without a literal that goes into a phi or makes up all operands of something, nothing can be constant. */
    private static boolean hasSeed(Function function) {
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (isComputed(inst)
                        && inst.operand(0) instanceof Literal
                        && inst.operand(inst.operandCount() - 1) instanceof Literal) {
                    return true;
                }
            }
            for (Param param : block.params()) {
                if (isSeed(param)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isSeed(Param phi) {
        for (Edge edge : phi.block().predecessors()) {
            if (edge.argument(phi.index()) instanceof Literal) {
                return true;
            }
        }
        return false;
    }

    private static boolean isComputed(Inst inst) {
        Op op = inst.op();
        return op.isArithmetic() || op == Op.CHECK_CAST || op == Op.INSTANCE_OF || op == Op.IF || op == Op.SWITCH;
    }

    private static final class Solver {
        private final Function function;

        /** By value id: null while nothing is known, then a literal, and at last the value itself. */
        private final @Nullable Value[] known;

        /** By block id: the one edge that its branch has taken so far, or one of the two marks. */
        private final int[] taken;

        private final boolean[] reached;
        private final List<Block> newBlocks = new ArrayList<>();
        private final List<Value> lowered = new ArrayList<>();

        private static final int NONE = -2;
        private static final int ALL = Folder.UNDECIDED;

        Solver(Function function) {
            this.function = function;
            known = new Value[function.valueLimit()];
            taken = new int[function.blockLimit()];
            reached = new boolean[taken.length];
            Arrays.fill(taken, NONE);
        }

        void solve() {
            for (Param param : function.entry().params()) {
                known[param.id()] = param;
            }
            reached[function.entry().id()] = true;
            newBlocks.add(function.entry());
            while (!newBlocks.isEmpty() || !lowered.isEmpty()) {
                if (lowered.isEmpty()) {
                    visit(newBlocks.removeLast());
                } else {
                    revisitUsers(lowered.removeLast());
                }
            }
        }

        private void visit(Block block) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                evaluate(inst);
            }
            for (Edge edge : block.catches()) {
                follow(edge);
            }
        }

        private void revisitUsers(Value value) {
            for (Use use = value.firstUse(); use != null; use = use.next()) {
                Block block = use.user().block();
                if (!reached[block.id()]) {
                    continue;
                }
                if (use.user() instanceof Inst inst) {
                    evaluate(inst);
                } else if (use.user() instanceof Edge edge && isTaken(edge)) {
                    meet(edge.target().params().get(use.index()), valueOf(value));
                }
            }
        }

        private boolean isTaken(Edge edge) {
            int index = taken[edge.source().id()];
            return edge.isCatch()
                    || index == ALL
                    || (index != NONE && edge.source().edge(index) == edge);
        }

        private void evaluate(Inst inst) {
            if (!isComputed(inst)) {
                if (inst.op() == Op.GOTO) {
                    take(inst.block(), ALL);
                } else if (!inst.type().isVoid()) {
                    meet(inst, inst);
                }
                return;
            }
            Value first = valueOf(inst.operand(0));
            Value last = valueOf(inst.operand(inst.operandCount() - 1));
            if (first == null || last == null) {
                return;
            }
            if (inst.op().isTerminator()) {
                take(inst.block(), Folder.edgeTaken(inst, first, last));
            } else {
                Literal result = Folder.fold(inst, first, last);
                meet(inst, result == null ? inst : result);
            }
        }

        private void take(Block block, int index) {
            int before = taken[block.id()];
            int now = before == NONE || before == index ? index : ALL;
            if (now != before) {
                taken[block.id()] = now;
                for (int i = 0; i < block.edges().size(); i++) {
                    if (now == ALL || now == i) {
                        follow(block.edge(i));
                    }
                }
            }
        }

        private void follow(Edge edge) {
            Block target = edge.target();
            for (int i = 0; i < edge.argumentCount(); i++) {
                meet(target.params().get(i), valueOf(edge.argument(i)));
            }
            if (!reached[target.id()]) {
                reached[target.id()] = true;
                newBlocks.add(target);
            }
        }

        private void meet(Value value, @Nullable Value incoming) {
            Value before = known[value.id()];
            if (incoming != null && before != value && !(before != null && before.sameAs(incoming))) {
                known[value.id()] = before == null && incoming instanceof Literal ? incoming : value;
                lowered.add(value);
            }
        }

        private @Nullable Value valueOf(Value value) {
            return value instanceof Literal ? value : known[value.id()];
        }

        void rewrite(Context context) {
            int bytes = 0;
            boolean changed = false;
            for (Block block : function.blocks()) {
                for (Param param : block.params()) {
                    changed |= substitute(param, 0);
                }
                for (Inst inst = block.first(), next; inst != null; inst = next) {
                    next = inst.next();
                    if (known[inst.id()] instanceof Literal literal) {
                        int price = Prices.withOperands(inst);
                        if (substitute(inst, price)) {
                            bytes += Math.max(0, price - Prices.of(literal.constant()));
                            inst.remove();
                            changed = true;
                        }
                    }
                }
                if (taken[block.id()] >= 0) {
                    bytes += Prices.withOperands(block.terminator());
                    Cfg.keepOnly(block.edge(taken[block.id()]));
                    changed = true;
                }
            }
            if (changed) {
                context.changed(function, bytes + Cleanup.afterCuts(function).bytesSaved());
            }
        }

        private boolean substitute(Value value, int price) {
            if (!(known[value.id()] instanceof Literal literal) || Edits.feedsMonitor(value)) {
                return false;
            }
            int uses = Math.max(1, value.useCount());
            int keeping = price + (uses > 1 || value instanceof Param ? 2 * (uses + 1) : 0);
            int pushing = Costs.literal(literal) + (uses - 1) * Prices.of(literal.constant());
            if (pushing > keeping + 1) {
                return false;
            }
            value.replaceUsesWith(literal);
            return true;
        }
    }
}
