package dev.phin.pass.split;

import dev.phin.analysis.Dominators;
import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.stack.Prices;
import dev.phin.transform.Way;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Divides a switch with a very large table by ranges of keys, so that each part can move along with its cases. */
final class SwitchRanges {
    private static final int FEWEST_KEYS = 4;

    private final Inst original;
    private final Cases cases;
    private final List<Way> ways = new ArrayList<>();
    /** The index of the first key of each range, and then the number of keys. */
    private final List<Integer> starts = new ArrayList<>();

    private SwitchRanges(Block block) {
        original = block.terminator();
        cases = original.cases();
        for (Edge edge : block.edges()) {
            ways.add(Way.of(edge));
        }
    }

    /** Divides each table of more than the given bytes that takes no more than so many ranges. Returns whether any did. */
    static boolean divide(Function function, int largestTable, int cap, int mostRanges) {
        List<Block> large = new ArrayList<>();
        for (Block block : function.blocks()) {
            Inst last = block.terminator();
            if (last.op() == Op.SWITCH
                    && Prices.of(last) > largestTable
                    && last.cases().size() >= 2 * FEWEST_KEYS) {
                large.add(block);
            }
        }
        if (large.isEmpty()) {
            return false;
        }
        int[] dominated = BlockOrder.dominatedBytes(function, new Dominators(function));
        boolean any = false;
        for (Block block : large) {
            SwitchRanges ranges = new SwitchRanges(block);
            ranges.chooseRanges(block, dominated, largestTable, cap * 2 / 3);
            int count = ranges.starts.size() - 1;
            if (count > 1 && count <= mostRanges) {
                any = true;
                block.removeTerminator();
                ranges.build(block, 0, count);
            }
        }
        return any;
    }

    /** A range ends when its table and the cases that only it reaches fill a helper. */
    private void chooseRanges(Block block, int[] dominated, int largestTable, int room) {
        BitSet seen = new BitSet();
        int start = 0;
        int code = 0;
        starts.add(0);
        for (int i = 0; i < cases.size(); i++) {
            int own = seen.get(cases.edge(i))
                    ? 0
                    : Math.min(
                            room / 2,
                            dominated[block.edge(cases.edge(i)).target().id()]);
            int table = Prices.ofSwitch(i - start + 1, (long) cases.key(i) - cases.key(start) + 1);
            if (i - start >= FEWEST_KEYS && (table + code + own > room || table > largestTable)) {
                starts.add(i);
                start = i;
                code = 0;
            }
            seen.set(cases.edge(i));
            code += own;
        }
        starts.add(cases.size());
    }

    /** A binary search over the ranges, so the recursion is shallow. */
    private void build(Block block, int from, int to) {
        if (to - from == 1) {
            buildSwitch(block, starts.get(from), starts.get(to));
            return;
        }
        int middle = (from + to) / 2;
        Literal pivot = Literal.of(cases.key(starts.get(middle)));
        block.append(new Inst(Op.IF, Type.VOID, Condition.GE, original.operand(0), pivot).atLine(original.line()));
        Block above = block.function().addBlockAfter(block);
        Block below = block.function().addBlockAfter(block);
        block.addEdge(above);
        block.addEdge(below);
        build(below, from, middle);
        build(above, middle, to);
    }

    private void buildSwitch(Block block, int from, int to) {
        SortedMap<Integer, Way> part = new TreeMap<>();
        for (int i = from; i < to; i++) {
            part.put(cases.key(i), ways.get(cases.edge(i)));
        }
        ways.getFirst().endWithSwitch(block, original.operand(0), part, original.line());
    }
}
