package dev.phin.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.engine.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Generated programs with helpers cut out at random, as they are and after the passes of their configuration. */
class RandomRegionsTest {
    private static final int LIMIT = 20;

    /** They include some that have found faults. */
    private static final long[] SEEDS = LongStream.concat(LongStream.range(350, 600), LongStream.of(3245, 3399))
            .toArray();

    @Test
    void programsDoWhatTheyDid() throws ReflectiveOperationException {
        Comparison comparison = new Comparison();
        for (long seed : SEEDS) {
            Configuration usual = Program.of(seed).configuration();
            List<String> passes = new ArrayList<>(seed % 2 == 0 ? usual.passes() : List.of());
            passes.add(RandomRegions.NAME);
            comparison.check(new Program(
                    seed, Set.of(), new Configuration(passes, usual.forSize(), LIMIT, usual.knowsWorld(), 1, true)));
        }
        assertThat(comparison.outcomes.get(Outcome.SPLIT)).isGreaterThan(3000);
    }
}
