package dev.phin.transform.lookup;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.transform.Builder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a case does that only picks numbers: it returns one, or passes some to a block.
 *
 * @param target the block, or null for a return
 * @param values what it passes, with nothing in the places of the numbers
 */
record Mapping(@Nullable Block target, List<@Nullable Value> values) {
    /** What the case of this edge passes on or returns. */
    static List<Value> resultsOf(Edge edge) {
        Block block = edge.target();
        return List.of(
                !isBare(block)
                        ? edge.arguments()
                        : block.terminator().op() == Op.GOTO
                                ? block.edge(0).arguments()
                                : block.terminator().operands());
    }

    /** Cases that differ only in their numbers have equal mappings. */
    static Mapping of(Edge edge) {
        Block block = edge.target();
        List<@Nullable Value> values = new ArrayList<>(resultsOf(edge));
        values.replaceAll(value -> value instanceof Literal literal && literal.isInt() ? null : value);
        return new Mapping(
                !isBare(block)
                        ? block
                        : block.edges().isEmpty() ? null : block.edge(0).target(),
                values);
    }

    private static boolean isBare(Block block) {
        Op op = block.terminator().op();
        return block.params().isEmpty() && block.first() == block.terminator() && (op == Op.GOTO || op == Op.RETURN);
    }

    boolean hasNumbers() {
        return values.contains(null);
    }

    /** Fills an empty block with what each of the cases does, given its index among them. */
    void write(Block block, List<List<Value>> cases, Value index, int line) {
        Inst end = block.append(new Inst(Op.GOTO, Type.VOID, null).atLine(line));
        Builder builder = Builder.before(end);
        Value[] results = new Value[values.size()];
        for (int i = 0; i < results.length; i++) {
            int place = i;
            Value value = values.get(i);
            results[i] = value != null
                    ? value
                    : numberAt(
                            builder,
                            cases.stream()
                                    .mapToInt(each -> ((Literal) each.get(place)).asInt())
                                    .toArray(),
                            index);
        }
        if (target == null) {
            block.removeTerminator();
            block.append(new Inst(Op.RETURN, Type.VOID, null, results).atLine(line));
        } else {
            block.addEdge(target, results);
        }
    }

    private static Value numberAt(Builder builder, int[] numbers, Value index) {
        return Arrays.stream(numbers).allMatch(number -> number == numbers[0])
                ? Literal.of(numbers[0])
                : Table.lookUp(builder, numbers, index);
    }
}
