package dev.phin.pass.split;

import dev.phin.analysis.Loops;
import dev.phin.codegen.StackCode;
import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.pass.Policy;
import dev.phin.transform.Cfg;
import dev.phin.transform.Cleanup;
import dev.phin.transform.extract.Extractor;
import dev.phin.transform.extract.Obstacle;
import dev.phin.transform.extract.Survey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Splits one function in rounds. Each round extracts the best regions that fit a helper; the next sees their calls as
 * ordinary code, and may move those too. When a round gains nothing, the next asks for less.
 */
final class Splitter {
    /** Once a function is split anyway, it is brought down to this where that is cheap, to leave room for inlining. */
    private static final int ROOMY_ROOT = 4000;

    /** C2 inlines a hot callee of up to so many bytes. */
    private static final int LARGEST_INLINED = 325;

    private static final int LEAST_GAIN = 4;

    /** A helper may fill so many eighths of the limit. The rest is for errors of the estimate. */
    private static final int USABLE_EIGHTHS = 7;

    /** A region is worth a call if it takes off a piece's size over the first of these, and failing that over the next. */
    private static final int WORTHWHILE = 6;

    private static final int SMALL = 24;
    private static final int TINY = 200;

    /** A round is slow if it gains less than the function's size over this, and that is more than the limit. */
    private static final int SLOW = 8;

    /** Comparisons find one of so many ranges of keys sooner than a second jump table would. */
    private static final int FEW_RANGES = 8;

    private final Function function;
    private final Policy policy;
    private final Extractor extractor;
    private final Demotions demotions;
    private final FrameCost frames;
    private final List<Function> helpers = new ArrayList<>();
    private final int limit;
    private int size;
    private int oversizedHelpers;
    private boolean hasRanges;
    private boolean hasErased;
    private boolean mayHalve = true;
    private final Set<Function> halves = new HashSet<>();
    private @Nullable Obstacle obstacle;

    Splitter(Function function, Policy policy) {
        this.function = function;
        this.policy = policy;
        limit = policy.splitLimit();
        extractor = new Extractor(function);
        demotions = new Demotions(extractor, limit);
        frames = new FrameCost(function);
        size = measure(function);
    }

    int size() {
        return size;
    }

    /** Returns how many helpers it added. */
    int run() {
        return run(false);
    }

    private int run(boolean isHalf) {
        obstacle = Extractor.obstacleIn(function.owner());
        if (obstacle != null) {
            return 0;
        }
        if (size > limit) {
            function.dropHolds();
            // Each such edge would be one more way out of a helper.
            if (Cfg.removeShadowedCatches(function)) {
                Cleanup.run(function);
            }
            size = measure(function);
        }
        int piece = Math.min(RegionSelector.PIECE, usable(limit));
        int worthwhile = Math.min(piece, RegionSelector.GROUP) / WORTHWHILE;

        if (function.isClassInitializer() && size > limit) {
            shrink(new SplitGoal(0, usable(limit), LEAST_GAIN, SplitGoal.Scope.LOOPS));
        }
        if (isHalf) {
            halve();
        }
        boolean hasSlack = fit(piece, worthwhile);
        int fitting = helpers.size();
        for (int cap = limit * 5 / 4; cap < size * 3 / 4 && cap <= largestHelper(); cap += cap / 2 + 1) {
            shrink(new SplitGoal(Math.max(required(), cap), cap, LEAST_GAIN, SplitGoal.Scope.ANY));
        }
        if (size <= limit && !function.isClassInitializer() && function.origin() == null && !policy.forSize()) {
            function.dropHolds();
            int roomy = Math.max(ROOMY_ROOT, Policy.HOTSPOT_LIMIT - LARGEST_INLINED * calls());
            shrink(new SplitGoal(roomy, piece, worthwhile, SplitGoal.Scope.CHEAP));
        }
        if (hasSlack && size <= Math.min(limit, Policy.HOTSPOT_LIMIT) && !runsOnce(function)) {
            shrinkRegisters(piece);
            fit(piece, worthwhile); // variables that move into the spill arrays take more bytes
        }
        if (size <= limit && !helpers.isEmpty()) {
            shrinkFrame(piece);
        }
        extractor.finish();
        return helpers.size() + splitFurther(fitting, isHalf || function.origin() == null);
    }

    /** Returns whether regions that are worth their calls were enough. If not, the function has no byte to spare. */
    private boolean fit(int piece, int worthwhile) {
        if (size <= required()) {
            return true;
        }
        int large = usable(limit);
        divideLargeTables();
        shrink(new SplitGoal(limit, large, Math.max(LEAST_GAIN, worthwhile), SplitGoal.Scope.ANY));
        boolean wereEnough = size <= limit;
        shrink(new SplitGoal(required(), large, Math.max(LEAST_GAIN, piece / SMALL), SplitGoal.Scope.ANY));
        shrink(new SplitGoal(required(), large, Math.max(LEAST_GAIN, piece / TINY), SplitGoal.Scope.ANY));
        return wereEnough;
    }

    private int calls() {
        return (int) function.blocks().stream()
                .flatMap(block -> block.insts().stream())
                .filter(inst -> inst.op().isCall())
                .count();
    }

    /** A lexer's state then costs one indirect jump and not two. Ranges would make a recursion's frames large. */
    private void divideLargeTables() {
        hasRanges = !frames.isRecursive() && SwitchRanges.divide(function, limit * 3 / 16, limit * 3 / 4, FEW_RANGES);
        size = hasRanges ? measure(function) : size;
    }

    /** A function within the limit may still be more than C1 can compile. */
    private void shrinkRegisters(int cap) {
        int registers = C1Registers.estimate(function);
        for (int before = Integer.MAX_VALUE; registers > C1Registers.LIMIT && registers < before; ) {
            before = registers;
            function.dropHolds();
            shrink(new SplitGoal(
                    size * C1Registers.AIM / registers, cap, Math.max(LEAST_GAIN, cap / SMALL), SplitGoal.Scope.ANY));
            registers = C1Registers.estimate(function);
        }
    }

    /** A recursive function is on the stack once for each level, whichever of its parts recurs. */
    private void shrinkFrame(int cap) {
        for (int before = Integer.MAX_VALUE; frames.isRecursive() && size < before; ) {
            before = size;
            int slots = Arrays.stream(frames.slots(function)).sum();
            if (slots > frames.budget()) {
                int leastGain = Math.max(LEAST_GAIN, cap / TINY);
                shrink(new SplitGoal(size * frames.budget() / slots, cap, leastGain, SplitGoal.Scope.FRAME));
            }
        }
    }

    private static int usable(int limit) {
        return limit * USABLE_EIGHTHS / 8;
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
        return size > Policy.MAX_CODE ? Policy.MAX_CODE / 2 : Math.min(2 * limit, usable(Policy.HOTSPOT_LIMIT));
    }

    static boolean runsOnce(Function function) {
        return function.isClassInitializer() && new Loops(function).isEmpty();
    }

    private int required() {
        return runsOnce(function) ? Math.max(limit, Policy.MAX_CODE) : limit;
    }

    private void shrink(SplitGoal goal) {
        // Rounds put off a first spill array, and refuse one that nothing foresaw, until one of them gains nothing.
        boolean insisting = false;
        for (int before = Integer.MAX_VALUE; size > goal.size() && size < before; ) {
            before = size;
            if (goal.scope() == SplitGoal.Scope.LOOPS && runsOnce(function)) {
                return;
            }
            if (goal.scope() == SplitGoal.Scope.ANY
                    && SwitchRanges.divide(
                            function, limit / 2, Math.min(goal.cap(), RegionSelector.PIECE), Integer.MAX_VALUE)) {
                size = measure(function);
            }
            Cuts.cut(function, extractor, goal.cap());
            Survey survey = extractor.survey();
            BlockOrder blockOrder = new BlockOrder(function, survey, frames, size, goal.cap());
            RegionSelector selector = new RegionSelector(blockOrder, survey, goal, extractor, hasRanges);
            List<List<Block>> regions = selector.choose(size - goal.size(), insisting);
            obstacle = selector.mainObstacle();
            if (goal.scope() == SplitGoal.Scope.ANY
                    && ((selector.fallsShort() && eraseTypes()) || demotions.demote(blockOrder, selector, size))) {
                size = measure(function);
                before = Integer.MAX_VALUE;
                continue;
            }
            if (regions.isEmpty()) {
                Cleanup.run(function);
                return;
            }
            for (Function helper : extractor.extract(regions, survey, insisting || selector.countsOnSpillArrays())) {
                helpers.add(helper);
                frames.noteHelper(helper);
            }
            size = measure(function);
            if (goal.scope() == SplitGoal.Scope.ANY
                    && size < before
                    && (before - size) * SLOW < size
                    && size > SLOW * limit) {
                halve();
            } else if (size >= before && !insisting && !goal.isOptional()) {
                insisting = true;
                before = Integer.MAX_VALUE;
            }
        }
    }

    /** A deep nest loses only its core in each round, which takes quadratic time. So its inner half goes as a whole. */
    private void halve() {
        while (mayHalve && size > SLOW / 2 * limit) {
            int first = helpers.size();
            shrink(new SplitGoal(size * 3 / 4, size * 2 / 3, size / 3, SplitGoal.Scope.HALF));
            halves.addAll(helpers.subList(first, helpers.size()));
            mayHalve = helpers.size() > first;
        }
    }

    private boolean eraseTypes() {
        boolean isDue = !hasErased && (obstacle == Obstacle.TYPE || obstacle == Obstacle.PARAMETERS);
        hasErased |= isDue;
        return isDue && extractor.eraseTypes();
    }

    /** Sizes are estimates until a helper exists, so one that was meant to fit may need splitting itself. */
    private int splitFurther(int fitting, boolean isWhole) {
        int added = 0;
        for (int i = 0; i < helpers.size(); i++) {
            Splitter inner = new Splitter(helpers.get(i), policy);
            if (inner.size > limit && (halves.contains(helpers.get(i)) || (i < fitting && isWhole))) {
                added += inner.run(halves.contains(helpers.get(i)));
            }
            oversizedHelpers += inner.oversizedHelpers + (inner.size > limit ? 1 : 0);
        }
        return added;
    }

    private int measure(Function measured) {
        return StackCode.sizeOf(measured, policy.forSize());
    }
}
