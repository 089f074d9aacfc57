package dev.phin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.engine.ClassFuzzer.Trial;
import dev.phin.verify.Jvm.Verdict;
import dev.phin.verify.Mutator;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Phin refuses the mutants that the JVM refuses, and those that link still do once they are optimized. */
class MutatedClassesTest {
    private static final int TRIALS = Integer.getInteger("phin.mutants", 1000);

    private static final List<byte[]> BRANCHING = ClassFuzzer.LIBRARY.values().stream()
            .filter(bytes -> bytes.length < 5000 && mentions(bytes, "StackMapTable"))
            .toList();

    @Test
    void editedCodeWithFrames() {
        agree(mutator -> mutator.edit(mutator.pick(BRANCHING), false), true);
    }

    @Test
    void editedCodeWithoutFrames() {
        List<byte[]> plain = BRANCHING.stream()
                .filter(bytes -> !mentions(bytes, "BootstrapMethods"))
                .toList();
        agree(mutator -> mutator.edit(mutator.pick(plain), true), true);
    }

    @Test
    void damagedBytes() {
        agree(mutator -> mutator.damage(mutator.pick(BRANCHING)), false);
    }

    /** The JVM overlooks damage in parts that it does not read, so there Phin may be stricter. */
    private static void agree(Function<Mutator, byte[]> mutation, boolean exactly) {
        Mutator mutator = new Mutator(1);
        int linked = 0;
        for (int i = 0; i < TRIALS; i++) {
            Trial trial = ClassFuzzer.check(mutation.apply(mutator), i % 2 == 0);
            Verdict verdict = trial.jvm().verdict();
            if (verdict == Verdict.MALFORMED || verdict == Verdict.UNVERIFIABLE) {
                assertThat(trial.phin().problem())
                        .as("mutant %d: %s", i, trial.jvm().reason())
                        .isNotNull();
            } else if (verdict == Verdict.LINKS) {
                linked++;
                if (exactly) {
                    assertThat(trial.phin().problem()).as("mutant %d", i).isNull();
                }
            }
        }
        assertThat(linked).isBetween(TRIALS / 10, TRIALS * 7 / 10);
    }

    private static boolean mentions(byte[] bytes, String text) {
        return new String(bytes, StandardCharsets.ISO_8859_1).contains(text);
    }
}
