package dev.phin.transform;

import dev.phin.analysis.Loops;
import dev.phin.analysis.Order;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Literal;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A loop that is entered only from its preheader.
 *
 * @param blocks its blocks, those of inner loops included, each after those that dominate it
 */
public record Loop(Block preheader, Block header, Set<Block> blocks) {
    /**
     * Gives each loop of a function a preheader, and returns them, inner ones first. A loop with several entries is left
     * out, and so is one that starts at a handler. Moving instructions keeps the result valid, but changing edges does not.
     */
    public static List<Loop> allOf(Function function) {
        Loops before = new Loops(function);
        Map<Block, List<Edge>> entries = new LinkedHashMap<>();
        for (Block header : before.headers().reversed()) {
            if (!before.isIrreducible(header) && !header.isLanding()) {
                entries.put(
                        header,
                        header.predecessors().stream()
                                .filter(edge -> !before.isBackEdge(edge))
                                .toList());
            }
        }
        Map<Block, Block> preheaders = new LinkedHashMap<>();
        entries.forEach((header, edges) -> preheaders.put(header, preheader(header, edges)));
        Loops loops = new Loops(function);
        List<Block> order = Order.reversePostorder(function);
        List<Loop> all = new ArrayList<>();
        preheaders.forEach((header, preheader) -> {
            Set<Block> blocks = new LinkedHashSet<>();
            order.stream().filter(block -> loops.contains(header, block)).forEach(blocks::add);
            all.add(new Loop(preheader, header, blocks));
        });
        return all;
    }

    private static Block preheader(Block header, List<Edge> entries) {
        Block source = entries.getFirst().source();
        if (entries.size() == 1 && source.successorCount() == 1) {
            return source;
        }
        Block preheader = header.function().addBlockAfter(source);
        Value[] params = header.params().stream().map(preheader::addParamLike).toArray(Value[]::new);
        entries.forEach(edge -> edge.redirect(preheader, edge.arguments()));
        preheader.jump(header, params);
        return preheader;
    }

    /** Is the value the same in every round, since it is defined outside? */
    public boolean isInvariant(Value value) {
        return value instanceof Literal || !blocks.contains(value.block());
    }

    /** The edges that leave it, catch edges included. */
    public List<Edge> exits() {
        return blocks.stream()
                .flatMap(block -> Stream.concat(block.edges().stream(), block.catches().stream()))
                .filter(edge -> !blocks.contains(edge.target()))
                .toList();
    }
}
