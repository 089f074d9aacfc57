package dev.phin.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.transform.Cfg;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class LoopsTest {
    @Test
    void agreesWithTheCyclesOfRandomGraphs() {
        int irreducible = 0;
        for (int seed = 0; seed < 500; seed++) {
            Function function = DominatorsTest.randomGraph(new Random(seed));
            Cfg.removeUnreachable(function);
            Loops loops = new Loops(function);
            for (Block block : function.blocks()) {
                assertThat(loops.depth(block) > 0)
                        .isEqualTo(reached(block, edge -> true).contains(block));
                assertThat(reached(block, edge -> !loops.isBackEdge(edge))).doesNotContain(block);
            }
            for (Block header : loops.headers()) {
                List<Block> body = function.blocks().stream()
                        .filter(block -> loops.contains(header, block))
                        .toList();
                boolean hasSideEntry = false;
                for (Block block : body) {
                    assertThat(reached(block, edge -> body.contains(edge.target())))
                            .containsExactlyInAnyOrderElementsOf(body);
                    hasSideEntry |= block != header
                            && !block.predecessors().stream().allMatch(edge -> body.contains(edge.source()));
                }
                assertThat(loops.isIrreducible(header)).as("seed %d", seed).isEqualTo(hasSideEntry);
                irreducible += hasSideEntry ? 1 : 0;
            }
        }
        assertThat(irreducible).isGreaterThan(50);
    }

    private static Set<Block> reached(Block start, Predicate<Edge> follows) {
        Set<Block> reached = new HashSet<>();
        Deque<Block> work = new ArrayDeque<>(List.of(start));
        for (Block block = work.poll(); block != null; block = work.poll()) {
            for (int i = 0; i < block.successorCount(); i++) {
                if (follows.test(block.successor(i))
                        && reached.add(block.successor(i).target())) {
                    work.add(block.successor(i).target());
                }
            }
        }
        return reached;
    }
}
