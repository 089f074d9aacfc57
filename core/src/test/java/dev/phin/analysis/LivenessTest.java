package dev.phin.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LivenessTest {
    @Test
    void agreesWithTheDefinitionOnRandomGraphs() {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            Function function = DominatorsTest.randomGraph(random);
            List<Block> blocks = function.blocks();
            List<Value> values = new ArrayList<>();
            for (int i = random.nextInt(300); i > 0; i--) {
                Value value = blocks.get(random.nextInt(blocks.size())).addParam(i % 3 == 0 ? Type.OBJECT : Type.INT);
                values.add(value);
                for (int uses = random.nextInt(4); uses > 0; uses--) {
                    Op op = random.nextInt(4) == 0 ? Op.RELEASE : Op.NEG;
                    blocks.get(random.nextInt(blocks.size())).append(new Inst(op, Type.VOID, null, value));
                }
            }

            Liveness liveness = new Liveness(function);

            for (Block block : blocks) {
                List<Value> live =
                        values.stream().filter(value -> isNeeded(value, block)).toList();
                assertThat(liveness.liveIn(block)).isEqualTo(live).hasSize(liveness.countIn(block));
                assertThat(values.stream().filter(value -> liveness.isLiveIn(value, block)))
                        .isEqualTo(live);
            }
        }
    }

    /** Does a path lead from the block to a use without passing the definition? */
    private static boolean isNeeded(Value value, Block start) {
        List<Block> reached = new ArrayList<>(start == value.block() ? List.of() : List.of(start));
        for (int i = 0; i < reached.size(); i++) {
            for (int e = 0; e < reached.get(i).successorCount(); e++) {
                Block next = reached.get(i).successor(e).target();
                if (next != value.block() && !reached.contains(next)) {
                    reached.add(next);
                }
            }
        }
        return value.uses().stream()
                .anyMatch(use -> !use.isRelease() && reached.contains(use.user().block()));
    }
}
