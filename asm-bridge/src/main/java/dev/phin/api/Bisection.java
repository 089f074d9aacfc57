package dev.phin.api;

import dev.phin.engine.MethodFilter;
import dev.phin.pass.Pass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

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
    private final Set<String> methods = new ConcurrentSkipListSet<>();

    public Bisection(Options options, Job job, Test test) {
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
        MethodFilter gate = (owner, name, descriptor) -> {
            String method = MethodPattern.spell(owner, name, descriptor);
            methods.add(method);
            return !spared.contains(method);
        };
        new Optimizer(options, gate).optimize(job.input(), job.output());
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
        return only(options, Set.copyOf(chosen));
    }

    private static Optimizer only(Options options, Set<String> chosen) {
        return new Optimizer(
                options, (owner, name, descriptor) -> chosen.contains(MethodPattern.spell(owner, name, descriptor)));
    }

    private boolean fails(Options how, Set<String> chosen, String description) throws IOException {
        only(how, chosen).optimize(job.input(), job.output());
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
