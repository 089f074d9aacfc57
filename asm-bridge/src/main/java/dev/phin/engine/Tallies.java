package dev.phin.engine;

import dev.phin.pass.Context;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Sums up what each pass did in one class. */
final class Tallies {
    private static final String SPLIT = "split";

    private Tallies() {}

    /** Only changes to methods that were rewritten count. */
    static Map<String, ClassResult.Tally> of(
            List<Context.Change> changes, Function<Context.Change, Candidate> changed, List<MethodResult> results) {
        Map<String, ClassResult.Tally> tallies = new LinkedHashMap<>();
        // Splitting makes no estimate. It is charged with what the others leave unexplained in its methods.
        int savedBySplitting = 0;
        for (Context.Change change : changes) {
            Candidate candidate = changed.apply(change);
            if (candidate.isRewritten()) {
                new ClassResult.Tally(1, change.bytesSaved()).addTo(tallies, change.pass());
                savedBySplitting -= candidate.outcome == Outcome.SPLIT ? change.bytesSaved() : 0;
            }
        }
        if (tallies.containsKey(SPLIT)) {
            for (MethodResult result : results) {
                if (result.outcome() == Outcome.SPLIT) {
                    savedBySplitting += result.sizeBefore()
                            - result.sizeAfter()
                            - result.helpers().stream()
                                    .mapToInt(MethodResult.Helper::size)
                                    .sum();
                }
            }
            new ClassResult.Tally(0, savedBySplitting).addTo(tallies, SPLIT);
        }
        return tallies;
    }
}
