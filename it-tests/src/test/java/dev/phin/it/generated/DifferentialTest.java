package dev.phin.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.PerProperty;

/** Runs the programs of consecutive seeds, from {@code generated.seed} on. jqwik's {@code tries} says how many. */
class DifferentialTest {
    private static final Comparison COMPARISON = new Comparison();

    private boolean isProbeTaken;

    /** A run proves nothing about a pass that changed nothing. */
    static final class EveryPassFires implements PerProperty.Lifecycle {
        @Override
        public void onSuccess() {
            System.out.println(COMPARISON);
            assertThat(COMPARISON.changes.keySet()).containsAll(Configuration.NAMES);
        }
    }

    @Property(shrinking = ShrinkingMode.FULL)
    @PerProperty(EveryPassFires.class)
    void programsDoWhatTheyDid(@ForAll("programs") Program program) throws Throwable {
        Assume.that(!isProbeTaken);
        // A thread of its own has a short stack, which makes exceptions cheap, and can be left behind in a loop.
        FutureTask<Void> task = new FutureTask<>(() -> {
            COMPARISON.check(program);
            return null;
        });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        try {
            task.get(2, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw e.getCause();
        } catch (TimeoutException e) {
            isProbeTaken = true;
            throw new AssertionError(program + " does not end", e);
        }
    }

    @Provide
    Arbitrary<Program> programs() {
        AtomicLong seed = new AtomicLong(Long.getLong("generated.seed", 0));
        return Arbitraries.fromGenerator(random -> Program.of(seed.getAndIncrement()));
    }
}
