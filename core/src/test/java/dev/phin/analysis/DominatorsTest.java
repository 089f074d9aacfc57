package dev.phin.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Access;
import dev.phin.ir.Block;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DominatorsTest {
    @Test
    void agreesWithTheDefinitionOnRandomGraphs() {
        for (int seed = 0; seed < 500; seed++) {
            Function function = randomGraph(new Random(seed));
            Dominators dominators = new Dominators(function);
            Set<Block> reachable = reachableWithout(function, null);
            assertThat(dominators.preorder()).containsExactlyInAnyOrderElementsOf(reachable);
            Map<Block, Set<Block>> above = new HashMap<>();
            for (Block a : reachable) {
                Set<Block> bypassed = reachableWithout(function, a);
                for (Block b : reachable) {
                    if (dominators.dominates(a, b) == bypassed.contains(b)) {
                        throw new AssertionError("seed " + seed + ": wrong about " + a + " over " + b);
                    }
                    if (!bypassed.contains(b)) {
                        above.computeIfAbsent(b, _ -> new HashSet<>()).add(a);
                    }
                }
            }
            Block last = dominators.preorder().get(reachable.size() - 1);
            for (Block block : reachable) {
                Set<Block> shared = new HashSet<>(above.get(block));
                shared.retainAll(above.get(last));
                assertThat(above.get(dominators.common(block, last))).isEqualTo(shared);
                Set<Block> strict = new HashSet<>(above.get(block));
                strict.remove(block);
                assertThat(above.getOrDefault(dominators.parent(block), Set.of()))
                        .isEqualTo(strict);
            }
        }
    }

    @Test
    void aVeryLongChainNeedsNoStack() {
        Function function = emptyFunction();
        Block last = function.entry();
        for (int i = 0; i < 100_000; i++) {
            Block next = function.addBlockAfter(last);
            last.jump(next);
            last = next;
        }
        last.jump(function.entry().edge(0).target());

        assertThat(new Dominators(function).preorder().indexOf(last)).isEqualTo(100_000);
    }

    static Function randomGraph(Random random) {
        Function function = emptyFunction();
        for (int i = 1 + random.nextInt(24); i > 0; i--) {
            function.addBlock();
        }
        List<Block> blocks = function.blocks();
        for (Block block : blocks) {
            for (int i = 1 + random.nextInt(2); i > 0; i--) {
                Block target = blocks.get(1 + random.nextInt(blocks.size() - 1));
                if (random.nextInt(5) == 0) {
                    block.addCatch(null, target);
                } else {
                    block.addEdge(target);
                }
            }
        }
        return function;
    }

    private static Function emptyFunction() {
        return new Function(new ClassUnit("T", "java/lang/Object", 61, 0, Hierarchy.EMPTY), Access.STATIC, "f", "()V");
    }

    private static Set<Block> reachableWithout(Function function, Block avoided) {
        Set<Block> reached = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(List.of(function.entry()));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (block != avoided && reached.add(block)) {
                for (int i = 0; i < block.successorCount(); i++) {
                    pending.push(block.successor(i).target());
                }
            }
        }
        return reached;
    }
}
