package dev.phin.api;

import dev.phin.pass.Pass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the methods, and then the pass, whose optimization makes a test fail. */
public final class Bisection {
    /** Tries the output as it is now. */
    public interface Test {
        /** The description says what was optimized. */
        boolean passes(String description) throws IOException;
    }

    private interface Trial {
        boolean fails(int count) throws IOException;
    }

    private final Options options;
    private final Job job;
    private final Test test;
    private final @Nullable ShrinkOptions shrinking;
    private final Set<String> methods = new ConcurrentSkipListSet<>();

    public Bisection(Options options, Job job, Test test) {
        this(options, null, job, test);
    }

    /**
     * With options for shrinking, each trial is shrunk. Each whole-program change of a class then counts as one more
     * method, and is spelled as in {@code merge com.acme.Parser}.
     */
    public Bisection(Options options, @Nullable ShrinkOptions shrinking, Job job, Test test) {
        this.shrinking = shrinking;
        this.options = options;
        this.job = job;
        this.test = test;
    }

    /** Does the test fail even though no method is touched? */
    public boolean failsUntouched() throws IOException {
        return fails(options, Set.of(), "no method");
    }

    /** Does it fail when all but these methods are optimized? */
    public boolean failsWithout(List<String> spared) throws IOException {
        write(options, item -> {
            methods.add(item);
            return !spared.contains(item);
        });
        return !test.passes(spared.isEmpty() ? "every method" : "every other method");
    }

    /**
     * A set of methods that fails and needs each of its members: usually one, but inlining takes a caller and a callee.
     * Call it once {@link #failsWithout} has failed with none spared.
     */
    public List<String> culprits() throws IOException {
        List<String> all = List.copyOf(methods);
        List<String> needed = new ArrayList<>();
        Trial withFirst = count -> {
            Set<String> chosen = new HashSet<>(needed);
            chosen.addAll(all.subList(0, count));
            return fails(options, chosen, Text.count(chosen.size(), "method"));
        };
        int candidates = all.size();
        while (candidates > 0 && (needed.isEmpty() || !withFirst.fails(0))) {
            candidates = fewestThatFail(1, candidates, withFirst) - 1;
            needed.add(0, all.get(candidates));
        }
        return needed;
    }

    /** The names of the passes that the options run, in order. */
    public List<String> pipeline() {
        return new Optimizer(options)
                .settings((owner, name, descriptor) -> true).pipeline().passes().stream()
                        .map(Pass::name)
                        .toList();
    }

    /** How many passes of the {@link #pipeline} it takes to fail; 0 if lifting and lowering are enough. */
    public int passesNeeded(List<String> culprits) throws IOException {
        List<String> pipeline = pipeline();
        return fewestThatFail(0, pipeline.size(), count -> {
            // Under self-check a method is written even if it has grown; else a later pass could get the blame.
            Options first = options.toBuilder()
                    .passes(pipeline.subList(0, count))
                    .selfCheck(true)
                    .build();
            String passes = count == 0 ? "no pass" : "the passes up to " + pipeline.get(count - 1);
            return fails(first, Set.copyOf(culprits), passes);
        });
    }

    /** An optimizer that touches only these methods. */
    public Optimizer only(List<String> chosen) {
        return gated(options, Set.copyOf(chosen)::contains);
    }

    /** Is it a whole-program change, and no method? */
    public static boolean isChange(String culprit) {
        return !culprit.endsWith(";") && !culprit.matches(".*\\)\\[*[A-Z]");
    }

    private static Optimizer gated(Options options, Predicate<String> gate) {
        return new Optimizer(
                options, (owner, name, descriptor) -> gate.test(MethodPattern.spell(owner, name, descriptor)));
    }

    private void write(Options how, Predicate<String> gate) throws IOException {
        if (shrinking == null) {
            gated(how, gate).optimize(job.input(), job.output());
        } else {
            ShrinkOptions some = shrinking.withGate((change, type) -> gate.test(change + ' ' + type.replace('/', '.')));
            gated(how, gate).shrink(List.of(job), some, Progress.NONE);
        }
    }

    private boolean fails(Options how, Set<String> chosen, String description) throws IOException {
        write(how, chosen::contains);
        return !test.passes(description);
    }

    /** The upper bound is known to fail. */
    private static int fewestThatFail(int least, int most, Trial trial) throws IOException {
        int low = least;
        int high = most;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (trial.fails(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return high;
    }
}
