package dev.phin.pass.split;

import dev.phin.ir.Block;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.transform.extract.Extractor;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Decides when a function's variables move into the spill arrays, since passing them costs too much. */
final class Demotions {
    /** So many live values fill a helper with the code that passes them. */
    private static final int CROWD = 100;

    /** Which variables move into the spill arrays, from the cheapest to access there to the dearest. */
    private enum Demotion {
        MERGED_PRIMITIVES,
        MERGED_REFERENCES,
        LOOP_INVARIANTS,
        ALL
    }

    private final Set<Demotion> untried = EnumSet.allOf(Demotion.class);
    private final Extractor extractor;
    private final int limit;

    Demotions(Extractor extractor, int limit) {
        this.extractor = extractor;
        this.limit = limit;
    }

    /** Looks at what a round has chosen. Returns whether variables moved, so that it must start over. */
    boolean demote(BlockOrder blockOrder, RegionSelector selector, int size) {
        boolean swamped = selector.isSwampedByTraffic();
        boolean stuck = selector.fallsShort();
        int live = swamped || stuck || selector.overloadsC1() ? blockOrder.mostLive() : 0;
        boolean crowded = size > limit && live > (selector.overloadsC1() ? Extractor.MAX_INPUTS : CROWD);
        boolean overwhelmsC1 = (stuck || size <= limit) && blockOrder.arguments() > C1Registers.LIMIT;
        if (!swamped && !crowded && !overwhelmsC1) {
            return false;
        }
        Set<Block> loops = blockOrder.blocksOfLoopsOver(overwhelmsC1 ? limit / 8 : limit / 2);
        if (crowded && blockOrder.argumentsLeavingLoops() > size) {
            // Each way out of a loop would otherwise load all the variables that meet behind it.
            untried.retainAll(Set.of(Demotion.ALL));
        }
        for (Demotion demotion : List.copyOf(untried)) {
            Predicate<Value> wanted = switch (demotion) {
                case MERGED_PRIMITIVES ->
                    value -> isMergedIn(value, loops) && value.type().isPrimitive();
                case MERGED_REFERENCES ->
                    value -> isMergedIn(value, loops) && value.type().isReference();
                case LOOP_INVARIANTS -> value -> live > Extractor.MAX_INPUTS && isInvariantIn(value, loops);
                case ALL -> _ -> true;
            };
            if ((crowded || demotion != Demotion.ALL)
                    && untried.remove(demotion)
                    && extractor.demoteVariables(wanted)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isMergedIn(Value value, Set<Block> loops) {
        return value instanceof Param && loops.contains(value.block());
    }

    private static boolean isInvariantIn(Value value, Set<Block> loops) {
        for (Use use = value.firstUse(); use != null && !loops.contains(value.block()); use = use.next()) {
            if (!use.isRelease() && loops.contains(use.user().block())) {
                return true;
            }
        }
        return false;
    }
}
