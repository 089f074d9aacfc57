package dev.phin.transform.extract;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import dev.phin.transform.Hub;
import dev.phin.transform.Phis;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Gives regions the shape that a call can replace: one entry edge without arguments, from a gate block that does
 * nothing else, and outside handlers that can be entered behind their landing block.
 */
final class RegionNormalizer {
    private RegionNormalizer() {}

    /** Returns the regions with the blocks that they have gained, each starting with its new entry. */
    static List<List<Block>> prepare(Function function, List<List<Block>> regions, Survey survey) {
        Hub hubs = new Hub(survey.liveness, survey.dominators);
        List<List<Block>> joined = new ArrayList<>();
        for (List<Block> blocks : regions) {
            Region region = new Region(blocks);
            List<Block> grown = new ArrayList<>(blocks);
            if (region.hasSeveralStarts()) {
                grown.add(0, hubs.route(region.entries));
            }
            joined.add(grown);
        }
        hubs.finish();
        for (List<Block> blocks : joined) {
            blocks.add(0, addGate(new Region(blocks)));
        }
        Phis.removeTrivial(function);
        Set<Block> opened = new HashSet<>();
        for (List<Block> blocks : joined) {
            Set<Block> members = new HashSet<>(blocks);
            for (Block block : blocks) {
                for (Edge edge : block.catches()) {
                    if (!members.contains(edge.target()) && opened.add(edge.target())) {
                        openHandler(edge.target());
                    }
                }
            }
        }
        function.renumber();
        for (List<Block> blocks : joined) {
            blocks.subList(1, blocks.size()).sort(Comparator.comparingInt(Block::id));
        }
        return joined;
    }

    /** Returns the block behind the gate, which belongs to the region. */
    private static Block addGate(Region region) {
        Block start = region.start();
        Block gate = start.function().addBlockAfter(start);
        Block head = start.function().addBlockAfter(gate);
        for (Param param : start.params()) {
            gate.addParamLike(param);
        }
        for (Edge entry : region.entries) {
            entry.redirect(gate, entry.arguments());
        }
        gate.jump(head);
        head.jump(start, gate.params().toArray(new Value[0]));
        return head;
    }

    /** Leaves the landing block only a jump, which passes on its parameters and then the exception. */
    private static void openHandler(Block landing) {
        Inst caught = Objects.requireNonNull(landing.first());
        Block body = landing.splitBefore(Objects.requireNonNull(caught.next()));
        List<Value> values = new ArrayList<>(landing.params());
        values.add(caught);
        for (Value value : values) {
            value.replaceUsesWith(body.addParamLike(value));
            landing.edge(0).addArgument(value);
        }
    }
}
