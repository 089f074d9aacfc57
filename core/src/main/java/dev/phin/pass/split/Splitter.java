package dev.phin.pass.split;

import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.pass.Policy;
import dev.phin.stack.StackCode;
import dev.phin.transform.Cleanup;
import dev.phin.transform.extract.Extractor;
import dev.phin.transform.extract.Obstacle;
import dev.phin.transform.extract.Survey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits one function in rounds. Each round extracts the best regions that fit a helper; the next sees their calls as
 * ordinary code, and may move those too. When a round gains nothing, the next asks for less.
 */
final class Splitter {
    /** Once a function is split anyway, it is brought down to this where that is cheap, to leave room for inlining. */
    private static final int ROOMY_ROOT = 4000;

    private static final int LEAST_GAIN = 4;

    /** So many live values fill a helper with the code that passes them. */
    private static final int CROWD = 100;

    private final Function function;
    private final Policy policy;
    private final Extractor extractor;
    private final List<Function> helpers = new ArrayList<>();
    private final int limit;
    private int size;
    private int oversizedHelpers;
    private boolean housedLoops;
    private boolean housedAll;
    private @Nullable Obstacle obstacle;

    Splitter(Function function, Policy policy) {
        this.function = function;
        this.policy = policy;
        limit = policy.splitLimit();
        extractor = new Extractor(function);
        size = measure(function);
    }

    int size() {
        return size;
    }

    /** Returns how many helpers it added. */
    int run() {
        obstacle = Extractor.obstacleIn(function.owner());
        if (obstacle != null) {
            return 0;
        }
        if (size > limit) {
            function.dropHolds();
            size = measure(function);
        }
        int piece = Math.min(Chooser.PIECE, limit * 7 / 8);
        int worthwhile = Math.min(piece, Chooser.GROUP) / 6;
        int large = limit * 7 / 8;
        if (function.isClassInitializer() && size > limit) {
            shrink(new Wish(0, large, LEAST_GAIN, Wish.Scope.LOOPS));
        }
        if (size > required()) {
            shrink(new Wish(limit, large, Math.max(LEAST_GAIN, worthwhile), Wish.Scope.ANY));
            shrink(new Wish(required(), large, Math.max(LEAST_GAIN, piece / 24), Wish.Scope.ANY));
            shrink(new Wish(required(), large, Math.max(LEAST_GAIN, piece / 200), Wish.Scope.ANY));
        }
        int fitting = helpers.size();
        for (int cap = limit * 5 / 4; cap < size * 3 / 4 && cap <= largestHelper(); cap += cap / 2 + 1) {
            shrink(new Wish(Math.max(required(), cap), cap, LEAST_GAIN, Wish.Scope.ANY));
        }
        if (size <= limit && !function.isClassInitializer() && function.origin() == null && !policy.forSize()) {
            function.dropHolds();
            shrink(new Wish(ROOMY_ROOT, piece, worthwhile, Wish.Scope.CHEAP));
        }
        extractor.finish();
        return helpers.size() + splitFurther(fitting);
    }

    /** Why the function or a helper is still too large, or null if none is. */
    @Nullable
    String problem() {
        if (size > limit && size <= Policy.MAX_CODE && runsOnce(function)) {
            return Split.REST_RUNS_ONCE;
        }
        if (size <= limit && oversizedHelpers == 0) {
            return null;
        }
        return obstacle == null ? "too many values are live throughout it" : obstacle.reason();
    }

    /** A helper a little over the limit beats none if HotSpot compiles it, and any beats a class that cannot be written. */
    private int largestHelper() {
        return size > Policy.MAX_CODE ? Policy.MAX_CODE / 2 : Math.min(2 * limit, Policy.HOTSPOT_LIMIT * 7 / 8);
    }

    static boolean runsOnce(Function function) {
        return function.isClassInitializer() && new Loops(function).isEmpty();
    }

    private int required() {
        return runsOnce(function) ? Math.max(limit, Policy.MAX_CODE) : limit;
    }

    private void shrink(Wish wish) {
        // Rounds put off a first carrier, and refuse one that nothing foresaw, until one of them gains nothing.
        boolean insisting = false;
        for (int before = Integer.MAX_VALUE; size > wish.goal() && size < before; ) {
            before = size;
            if (wish.scope() == Wish.Scope.LOOPS && runsOnce(function)) {
                return;
            }
            if (wish.scope() == Wish.Scope.ANY
                    && SwitchRanges.divide(function, limit / 2, Math.min(wish.cap(), Chooser.PIECE))) {
                size = measure(function);
            }
            Cuts.cut(function, extractor, wish.cap());
            Survey survey = extractor.survey();
            Sequence sequence = new Sequence(function, survey, size, wish.cap());
            Chooser chooser = new Chooser(sequence, survey, wish, extractor);
            List<List<Block>> regions = chooser.choose(size - wish.goal(), insisting);
            obstacle = chooser.mainObstacle();
            if (wish.scope() == Wish.Scope.ANY
                    && relieve(sequence, chooser.isSwampedByTraffic(), chooser.fallsShort())) {
                size = measure(function);
                before = Integer.MAX_VALUE;
                continue;
            }
            if (regions.isEmpty()) {
                Cleanup.run(function);
                return;
            }
            helpers.addAll(extractor.extract(regions, survey, insisting || chooser.countsOnCarriers()));
            size = measure(function);
            if (size >= before && !insisting && wish.scope() != Wish.Scope.CHEAP) {
                insisting = true;
                before = Integer.MAX_VALUE;
            }
        }
    }

    /** Moves variables into the carriers when passing them costs too much. Returns whether the round must start over. */
    private boolean relieve(Sequence sequence, boolean swamped, boolean stuck) {
        boolean crowded = (swamped || stuck) && sequence.mostLivePrimitives() > CROWD;
        if (!housedLoops && (swamped || crowded)) {
            housedLoops = true;
            // Each way out of a loop would otherwise load all the variables that meet behind it.
            if (!crowded || sequence.argumentsLeavingLoops() <= size) {
                extractor.houseVariables(sequence.blocksOfLoopsOver(limit / 2));
                return true;
            }
        }
        if (!housedAll && crowded) {
            housedAll = true;
            extractor.houseAllVariables();
            return true;
        }
        return false;
    }

    /** Sizes are estimates until a helper exists, so one that was meant to fit may need splitting itself. */
    private int splitFurther(int fitting) {
        int added = 0;
        for (int i = 0; i < helpers.size(); i++) {
            Splitter inner = new Splitter(helpers.get(i), policy);
            if (inner.size > limit && i < fitting && function.origin() == null) {
                added += inner.run();
            }
            oversizedHelpers += inner.oversizedHelpers + (inner.size > limit ? 1 : 0);
        }
        return added;
    }

    private int measure(Function measured) {
        return StackCode.sizeOf(measured, policy.forSize());
    }
}
