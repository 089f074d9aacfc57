package dev.phin.transform.lookup;

import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.transform.Builder;
import dev.phin.transform.Way;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Looks a key up for the number of its case. Scattered keys then need no search, and cases that only pick numbers need no
 * jump. The default is number 0, and the cases that pick numbers come last.
 */
final class DenseSwitch {
    private static final int FEWEST_SCATTERED = 64;
    private static final int LOW_KEYS = 256;

    /** C2 searches among keys that fill less than this part of their span. */
    private static final int SPARSE = 5;

    private final Inst dispatch;
    private final PagedTable numbers;
    private final List<Integer> jumping;
    private final List<Integer> mapped;

    private DenseSwitch(Inst dispatch, PagedTable numbers, List<Integer> jumping, List<Integer> mapped) {
        this.dispatch = dispatch;
        this.numbers = numbers;
        this.jumping = jumping;
        this.mapped = mapped;
    }

    /** Returns whether it pays for the block's switch. */
    static boolean rewrite(Block block) {
        Cases cases = block.terminator().cases();
        if (cases.span() > PagedTable.LONGEST || block.edges().size() > Table.LONGEST) {
            return false;
        }
        List<Integer> mapped = mappedEdges(block);
        if (mapped.isEmpty() && (cases.size() < FEWEST_SCATTERED || cases.span() <= (long) SPARSE * cases.size())) {
            return false;
        }
        Set<Integer> isMapped = Set.copyOf(mapped);
        List<Integer> jumping = IntStream.range(0, block.edges().size())
                .boxed()
                .filter(edge -> !isMapped.contains(edge))
                .toList();
        int[] numberOf = new int[block.edges().size()];
        for (int number = 0; number < numberOf.length; number++) {
            numberOf[number < jumping.size() ? jumping.get(number) : mapped.get(number - jumping.size())] = number;
        }
        int[] entries = new int[(int) cases.span()];
        for (int i = 0; i < cases.size(); i++) {
            entries[cases.key(i) - cases.key(0)] = numberOf[cases.edge(i)];
        }
        PagedTable numbers = PagedTable.of(entries);
        if (numbers != null) {
            new DenseSwitch(block.terminator(), numbers, jumping, mapped).write();
        }
        return numbers != null;
    }

    /** The edges that share a {@link Mapping}, if they are most of the switch's. */
    private static List<Integer> mappedEdges(Block block) {
        Map<Mapping, List<Integer>> groups = new HashMap<>();
        for (int edge = 1; edge < block.edges().size(); edge++) {
            Mapping mapping = Mapping.of(block.edge(edge));
            List<Integer> group = groups.computeIfAbsent(mapping, _ -> new ArrayList<>());
            if (mapping.hasNumbers()) {
                group.add(edge);
            }
        }
        return groups.values().stream()
                .filter(group -> group.size() >= SwitchTables.FEWEST_CASES
                        && 2 * group.size() > block.edges().size())
                .findAny()
                .orElse(List.of());
    }

    private void write() {
        Cases cases = dispatch.cases();
        List<Edge> edges = List.copyOf(dispatch.block().edges());
        List<Way> ways = edges.stream().map(Way::of).toList();
        Value key = dispatch.operand(0);
        if (mapped.isEmpty()) {
            keepLowKeys(ways);
        }
        ways.getFirst().takeIf(Condition.LT, key, Literal.of(cases.key(0)), dispatch);
        ways.getFirst().takeIf(Condition.GT, key, Literal.of(cases.key(cases.size() - 1)), dispatch);
        Builder builder = Builder.before(dispatch);
        Value number = numbers.lookUp(builder, minus(builder, key, cases.key(0)));
        if (!mapped.isEmpty()) {
            Value index = minus(builder, number, jumping.size());
            Block picking = dispatch.block().function().addBlockAfter(dispatch.block());
            List<List<Value>> results =
                    mapped.stream().map(edges::get).map(Mapping::resultsOf).toList();
            Mapping.of(edges.get(mapped.getFirst())).write(picking, results, index, dispatch.line());
            new Way(picking).takeIf(Condition.GE, index, Literal.of(0), dispatch);
        }
        SortedMap<Integer, Way> numbered = new TreeMap<>();
        for (int i = 1; i < jumping.size(); i++) {
            numbered.put(i, ways.get(jumping.get(i)));
        }
        Block block = dispatch.block();
        block.removeTerminator();
        ways.getFirst().endWithSwitch(block, number, numbered, dispatch.line());
    }

    /** Low characters are the common ones, and the processor recovers sooner from a branch that waits for no table. */
    private void keepLowKeys(List<Way> ways) {
        Cases cases = dispatch.cases();
        SortedMap<Integer, Way> low = new TreeMap<>();
        for (int i = 0; i < cases.size() && cases.key(i) - cases.key(0) < LOW_KEYS; i++) {
            low.put(cases.key(i), ways.get(cases.edge(i)));
        }
        Block head = dispatch.block();
        Block rest = head.splitBefore(dispatch);
        head.removeTerminator();
        new Way(rest).endWithSwitch(head, dispatch.operand(0), low, dispatch.line());
    }

    private static Value minus(Builder builder, Value value, int amount) {
        return amount == 0 ? value : builder.arithmetic(Op.SUB, value, Literal.of(amount));
    }
}
