package dev.phin.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.extract.Extractor;
import dev.phin.transform.extract.Survey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Extracts regions that no pass would choose, and runs the result. */
class ExtractorTest {
    private static byte[] tangle;
    private static byte[] overflow;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        try (InputStream in = ExtractorTest.class.getResourceAsStream("/split/Tangle.java")) {
            tangle = Fixtures.compile(folder, "Tangle", new String(in.readAllBytes(), UTF_8));
        }
        overflow = Files.readAllBytes(folder.resolve("Overflow.class"));
    }

    @Test
    void anySetOfBlocksThatIsAllowedBehavesTheSame() throws Exception {
        String expected = run(tangle);
        int helpers = 0;
        for (int seed = 0; seed < Integer.getInteger("extractor.seeds", 150); seed++) {
            ClassResult result = Fixtures.optimize(tangle, true, new RandomRegions(new Random(seed), 8, block -> true));
            assertThat(run(result.bytes())).as("seed %d", seed).isEqualTo(expected);
            helpers += result.methods().stream()
                    .mapToInt(method -> method.helpers().size())
                    .sum();
        }
        assertThat(helpers).isGreaterThan(3000);
    }

    @Test
    void aCallThatOverflowsTheStackIsCoveredByTheHandlersAroundIt() throws Exception {
        int helpers = 0;
        for (int seed = 0; seed < Integer.getInteger("extractor.seeds", 40); seed++) {
            // The call of a whole try statement, or of a finally block, is rightly not covered.
            RandomRegions insideTry = new RandomRegions(
                    new Random(seed),
                    seed % 2 == 0 ? 1 : 8,
                    block -> !block.catches().isEmpty() && block.id() > 1);
            ClassResult result = Fixtures.optimize(overflow, true, insideTry);
            assertThat(run(result.bytes())).as("seed %d", seed).isEqualTo("open: 0");
            helpers += result.methods().get(2).helpers().size();
        }
        assertThat(helpers).isGreaterThan(20);
    }

    private static String run(byte[] bytes) throws ReflectiveOperationException {
        var loader = new ClassLoader() {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        };
        var constructor = loader.define().getDeclaredConstructor();
        constructor.setAccessible(true);
        return (String) ((Supplier<?>) constructor.newInstance()).get();
    }

    /** Stretches of blocks with holes in them, several at once, in several rounds. */
    private record RandomRegions(Random random, int roundsPerDemotion, Predicate<Block> mayMove) implements Pass {
        @Override
        public String name() {
            return "random-regions";
        }

        @Override
        public String description() {
            return "extracts at random";
        }

        @Override
        public void run(Function function, Context context) {
            Extractor extractor = new Extractor(function);
            for (int round = 0; round < 3; round++) {
                function.renumber();
                for (Block block : function.blocks()) {
                    List<Inst> insts = block.insts();
                    Inst cut = insts.get(random.nextInt(insts.size()));
                    if (cut != block.first() && cut != block.last() && cut != block.thrower()) {
                        block.splitBefore(cut);
                    }
                }
                if (random.nextInt(roundsPerDemotion) == 0) {
                    extractor.demoteVariables(_ -> true);
                }
                Survey survey = extractor.survey();
                extractor.extract(choose(function.blocks(), survey), survey);
            }
            extractor.finish();
        }

        private List<List<Block>> choose(List<Block> blocks, Survey survey) {
            List<List<Block>> regions = new ArrayList<>();
            for (int start = 1; start < blocks.size(); start++) {
                int end = Math.min(blocks.size(), start + 1 + random.nextInt(1 + random.nextInt(30)));
                List<Block> region = new ArrayList<>(blocks.subList(start, end));
                boolean hasHoles = random.nextBoolean();
                region.removeIf(block -> !mayMove.test(block) || (hasHoles && random.nextInt(4) == 0));
                if (!region.isEmpty() && survey.judge(region).obstacle() == null) {
                    regions.add(region);
                    start = end - 1;
                }
            }
            return regions;
        }
    }
}
