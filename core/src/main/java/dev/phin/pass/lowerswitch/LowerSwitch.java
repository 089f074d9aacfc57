package dev.phin.pass.lowerswitch;

import dev.phin.analysis.Loops;
import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Cleanup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each switch, and each chain of comparisons of one value, its shortest form. The number of branches on a path
 * is bounded, tightly in loops, so that dispatch does not get slower.
 */
public final class LowerSwitch implements Pass {
    private static final int BRANCHES_IN_LOOP = 4;
    private static final int BRANCHES = 6;
    private static final int BRANCHES_FOR_SIZE = 12;

    /** A jump table with more keys than this may be an interpreter's, in a method that a loop calls. */
    private static final int LARGE = 16;

    private static final int MIN_CHAIN = 3;
    private static final Member HASH_CODE = new Member("java/lang/String", "hashCode", "()I", false);
    private static final Member EQUALS = new Member("java/lang/String", "equals", "(Ljava/lang/Object;)Z", false);

    @Override
    public String name() {
        return "lower-switch";
    }

    @Override
    public String description() {
        return "chooses among switches, comparisons, range checks and bit tests";
    }

    @Override
    public void run(Function function, Context context) {
        List<Block> blocks = function.blocks();
        Loops loops = null;
        boolean changed = false;
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            boolean isSwitch = !block.isRemoved() && block.terminator().op() == Op.SWITCH;
            List<Block> chain = isSwitch || block.isRemoved() ? List.of() : chainFrom(block);
            if (!isSwitch && chain.size() < MIN_CHAIN) {
                continue;
            }
            // A huge method is split for speed, and its dispatch is what runs most.
            if (isSwitch
                    && function.inputSize() > Policy.HOTSPOT_LIMIT
                    && block.terminator().cases().size() > LARGE) {
                continue;
            }
            loops = loops == null ? new Loops(function) : loops;
            int budget = loops.depth(block) > 0
                    ? BRANCHES_IN_LOOP
                    : context.policy().forSize() ? BRANCHES_FOR_SIZE : BRANCHES;
            int after = i + Math.max(1, chain.size());
            Block following = after < blocks.size() ? blocks.get(after) : null;
            int gain = isSwitch ? rewriteSwitch(block, budget, following) : rewriteChain(chain, budget, following);
            if (gain > 0) {
                context.changed(function, gain);
                changed = true;
            }
        }
        if (changed) {
            Cleanup.afterCuts(function);
        }
    }

    private static int rewriteSwitch(Block block, int budget, @Nullable Block following) {
        Inst branch = block.terminator();
        Cases cases = branch.cases();
        Value value = branch.operand(0);
        int price = Costs.push(value) + Clusters.PADDING + Prices.of(branch);
        if (cases.size() <= budget && chainStrings(block)) {
            return price;
        }
        Map<Integer, Edge> edges = new LinkedHashMap<>();
        for (int i = 0; i < cases.size(); i++) {
            edges.put(cases.key(i), block.edge(cases.edge(i)));
        }
        Dispatch dispatch = new Dispatch(block, edges, block.edge(0));
        boolean isLargeTable = cases.size() > LARGE && Prices.isTable(cases.size(), cases.span());
        Clusters clusters = dispatch.cluster(isLargeTable ? BRANCHES_IN_LOOP : budget);
        boolean needsSlot = Costs.isStacked(value) && clusters.best().size() > 1;
        int gain = price - clusters.price() - (needsSlot ? 2 * Costs.local(block.function()) : 0);
        if (gain > 0) {
            dispatch.write(clusters, following);
        }
        return gain;
    }

    /** The blocks that compare one value with one constant after another. */
    private static List<Block> chainFrom(Block head) {
        if (!isComparison(head)
                || (head.predecessors().size() == 1
                        && continuesChain(head.predecessors().getFirst()))) {
            return List.of();
        }
        List<Block> chain = new ArrayList<>(List.of(head));
        for (Edge miss = miss(head); continuesChain(miss) && miss.target() != head; miss = miss(miss.target())) {
            chain.add(miss.target());
        }
        return List.copyOf(chain);
    }

    private static boolean continuesChain(Edge edge) {
        Block block = edge.target();
        return block.predecessors().size() == 1
                && block.params().isEmpty()
                && block.first() == block.terminator()
                && isComparison(block)
                && isComparison(edge.source())
                && miss(edge.source()) == edge
                && block.terminator().operand(0) == edge.source().terminator().operand(0);
    }

    private static boolean isComparison(Block block) {
        Inst branch = block.terminator();
        return branch.op() == Op.IF
                && (branch.condition() == Condition.EQ || branch.condition() == Condition.NE)
                && branch.operand(1) instanceof Literal key
                && key.isInt();
    }

    private static Edge hit(Block comparison) {
        return comparison.edge(comparison.terminator().condition() == Condition.EQ ? 0 : 1);
    }

    private static Edge miss(Block comparison) {
        return comparison.edge(comparison.terminator().condition() == Condition.EQ ? 1 : 0);
    }

    private static int rewriteChain(List<Block> chain, int budget, @Nullable Block following) {
        Map<Integer, Edge> edges = new TreeMap<>();
        int price = 0;
        for (Block block : chain) {
            int key = ((Literal) block.terminator().operand(1)).asInt();
            edges.putIfAbsent(key, hit(block));
            price += Clusters.comparison(key, Costs.push(block.terminator().operand(0)));
        }
        Dispatch dispatch = new Dispatch(chain.getFirst(), edges, miss(chain.getLast()));
        Clusters clusters = dispatch.cluster(Math.min(BRANCHES_FOR_SIZE, Math.max(budget, chain.size())));
        // A chain falls through to one of its successors, and the new form may need a jump for that.
        int gain = price - clusters.price() - 1;
        if (gain > 0) {
            dispatch.write(clusters, following);
            for (Block block : chain.subList(1, chain.size())) {
                block.function().removeBlock(block);
            }
        }
        return gain;
    }

    /** Where each case of a switch on a string's hash only calls {@code equals}, lets those calls decide alone. */
    private static boolean chainStrings(Block block) {
        Inst branch = block.terminator();
        Cases cases = branch.cases();
        if (!(branch.operand(0) instanceof Inst hash) || !HASH_CODE.equals(hash.payload()) || cases.size() == 0) {
            return false;
        }
        List<Block> starts = new ArrayList<>();
        List<Edge> misses = new ArrayList<>();
        for (int i = 0; i < cases.size(); i++) {
            Block start = block.edge(cases.edge(i)).target();
            Edge miss = missOfEquals(start, hash.operand(0), cases.key(i));
            if (miss == null || !miss.sameAs(block.edge(0))) {
                return false;
            }
            starts.add(start);
            misses.add(miss);
        }
        // In the order of the code, the first test needs no jump.
        List<Block> order = new ArrayList<>(starts);
        order.sort(Comparator.comparingInt(Block::id));
        for (int i = 0; i + 1 < order.size(); i++) {
            misses.get(starts.indexOf(order.get(i))).redirect(order.get(i + 1));
        }
        block.removeTerminator();
        block.jump(order.getFirst());
        return true;
    }

    private static @Nullable Edge missOfEquals(Block start, Value string, int hash) {
        Inst call = Traces.first(start);
        Inst test = Traces.next(call);
        if (!EQUALS.equals(call.payload())
                || start.predecessors().size() != 1
                || !start.params().isEmpty()
                || test == null
                || !test.op().isTerminator()
                || !isComparison(test.block())
                || test.operand(0) != call
                || call.useCount() != 1
                || !((Literal) test.operand(1)).isZero()) {
            return null;
        }
        Value other = call.operand(0) == string ? call.operand(1) : call.operand(1) == string ? call.operand(0) : null;
        boolean hasThatHash = other instanceof Literal literal
                && literal.constant() instanceof Constant.Text text
                && text.value().hashCode() == hash;
        return hasThatHash ? hit(test.block()) : null;
    }
}
