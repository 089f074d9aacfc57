package dev.phin.pass.scalar;

import dev.phin.analysis.Range;
import dev.phin.ir.Block;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Cleanup;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Computes {@code test ? a : b} for two int constants without a branch, where the test's outcome can be read off its
 * operand: a value that is 0 or 1 already, a single bit, or a sign.
 */
public final class FoldBoolean implements Pass {
    /** One operation with a constant on the value so far. */
    private record Step(Op op, int constant) {}

    @Override
    public String name() {
        return "fold-boolean";
    }

    @Override
    public String description() {
        return "replaces a branch that only picks one of two constants by arithmetic";
    }

    @Override
    public void run(Function function, Context context) {
        List<Block> blocks = function.blocks();
        boolean changed = false;
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            Inst branch = block.terminator();
            if (branch.op() == Op.IF && branch.operand(1) instanceof Literal zero && zero.isInt() && zero.isZero()) {
                int gain = block.edge(0).target() == block.edge(1).target() ? foldPhi(block) : foldReturns(block);
                if (gain > 0) {
                    context.changed(function, gain);
                    changed = true;
                }
            }
        }
        if (changed) {
            Cleanup.afterCuts(function);
        }
    }

    private static int foldPhi(Block block) {
        Value[] arguments = block.edge(0).arguments();
        int index = -1;
        for (int i = 0; i < arguments.length; i++) {
            if (!arguments[i].sameAs(block.edge(1).argument(i))) {
                if (index >= 0) {
                    return 0;
                }
                index = i;
            }
        }
        if (index < 0
                || !(arguments[index] instanceof Literal a && a.isInt())
                || !(block.edge(1).argument(index) instanceof Literal b)) {
            return 0;
        }
        Block join = block.edge(0).target();
        // With more predecessors, one of the pushes and the jump over it are likely to stay for them.
        int price = join.predecessors().size() > 2
                ? Prices.JUMP + Math.min(Costs.push(a), Costs.push(b))
                : 2 * Prices.JUMP + Costs.push(a) + Costs.push(b);
        List<Step> steps = stepsFor(block.terminator(), a.asInt(), b.asInt());
        int gain = steps == null ? 0 : price - priceOf(steps);
        if (steps != null && gain > 0) {
            arguments[index] = emit(block.terminator(), steps);
            block.removeTerminator();
            block.jump(join, arguments);
        }
        return gain;
    }

    private static int foldReturns(Block block) {
        Literal a = returned(block.edge(0));
        Literal b = returned(block.edge(1));
        Inst branch = block.terminator();
        List<Step> steps = a == null || b == null ? null : stepsFor(branch, a.asInt(), b.asInt());
        if (a == null || b == null || steps == null) {
            return 0;
        }
        int gain = Prices.JUMP + ownPrice(block.edge(0), a) + ownPrice(block.edge(1), b) - priceOf(steps) - 1;
        if (gain > 0) {
            Value result = emit(branch, steps);
            block.removeTerminator();
            block.append(new Inst(Op.RETURN, Type.VOID, null, result).atLine(branch.line()));
        }
        return gain;
    }

    private static int ownPrice(Edge edge, Literal result) {
        return edge.target().predecessors().size() == 1 ? Costs.push(result) + 1 : 0;
    }

    private static @Nullable Literal returned(Edge edge) {
        Inst exit = Objects.requireNonNull(edge.target().first());
        if (exit.op() != Op.RETURN || exit.operandCount() == 0) {
            return null;
        }
        Value result = exit.operand(0);
        result = result instanceof Param phi && phi.block() == edge.target() ? edge.argument(phi.index()) : result;
        return result instanceof Literal literal && literal.isInt() ? literal : null;
    }

    private static @Nullable List<Step> stepsFor(Inst branch, int ifTrue, int ifFalse) {
        Value x = branch.operand(0);
        Condition condition = branch.condition();
        List<Step> steps = new ArrayList<>();
        if (condition == Condition.LT || condition == Condition.GE) {
            steps.add(new Step(Op.USHR, Integer.SIZE - 1));
        } else if (!Range.of(x).isWithin(Range.BOOLEAN)) {
            if (!(x instanceof Inst and
                    && and.op() == Op.AND
                    && and.operand(1) instanceof Literal mask
                    && mask.asInt() > 0
                    && Integer.bitCount(mask.asInt()) == 1)) {
                return null;
            }
            steps.add(new Step(Op.SHR, Integer.numberOfTrailingZeros(mask.asInt())));
        }
        boolean holdsForZero = condition.test(0, 0);
        int ifOne = holdsForZero ? ifFalse : ifTrue;
        int ifZero = holdsForZero ? ifTrue : ifFalse;
        if (ifOne == (ifZero ^ 1)) {
            if (ifZero != 0) {
                steps.add(new Step(Op.XOR, ifZero));
            }
            return steps;
        }
        if (ifOne - ifZero != 1) {
            steps.add(new Step(Op.MUL, ifOne - ifZero));
        }
        if (ifZero != 0) {
            steps.add(new Step(Op.ADD, ifZero));
        }
        return steps;
    }

    private static int priceOf(List<Step> steps) {
        int price = 0;
        for (Step step : steps) {
            price += 1 + Costs.literal(Literal.of(step.constant()));
        }
        return price;
    }

    private static Value emit(Inst branch, List<Step> steps) {
        Value value = branch.operand(0);
        for (Step step : steps) {
            value = Edits.insert(branch, step.op(), Type.INT, value, Literal.of(step.constant()));
        }
        return value;
    }
}
