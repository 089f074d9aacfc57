package dev.phin.pass.split;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.transform.extract.Extractor;
import dev.phin.transform.extract.Obstacle;
import dev.phin.transform.extract.Survey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Picks the regions of one round: stretches of the {@link BlockOrder}, best first, by the bytes that they take off the
 * function for the time that their calls add to it.
 */
final class RegionSelector {
    private record Candidate(
            int start,
            int end,
            double gain,
            double traffic,
            int registers,
            boolean allocates,
            double score,
            int rejections) {
        Candidate chargedForSpilling() {
            return new Candidate(start, end, gain, traffic, registers, true, score / SPILL_PENALTY, rejections);
        }
    }

    /** The calls in one run of the function that any helper is charged, so that among cold regions the larger wins. */
    private static final double STANDING_CALLS = 0.5;
    /** A function that is called often would allocate as often, so a first spill array has to be much the better choice. */
    private static final double SPILL_PENALTY = 32;
    /** A third dispatch in a row is one more jump that the processor may fail to predict. */
    private static final double FORWARDING_PENALTY = 16;
    /** The share of the function's time that one optional call may add. */
    private static final double CHEAP = 0.1;

    /** C2 stops inlining once a method and its inlined callees reach 8,000 bytes, so pieces should leave it room. */
    static final int PIECE = 3000;

    /** A group of cases runs only a few bytes in a call, so a small one with a short table and prologue is faster. */
    static final int GROUP = PIECE / 2;

    /** A range of keys is best taken whole, table and all: any part of it would have to switch a second time. */
    private static final int RANGE = 4500;

    private static final int MAX_REJECTIONS = 8;
    private static final int STARTS_PER_FUNCTION = 1024;
    private static final int STARTS_PER_HELPER = 8;

    private final BlockOrder blockOrder;
    private final Survey survey;
    private final SplitGoal goal;
    private final RegionCost cost;
    private final boolean hasRanges;
    private final BitSet unavailable = new BitSet();
    private final int[] obstacles = new int[Obstacle.values().length];
    private final PriorityQueue<Candidate> queue = new PriorityQueue<>(
            (a, b) -> a.score != b.score ? Double.compare(b.score, a.score) : Integer.compare(a.start, b.start));
    private final double totalWork;
    private final boolean hadSpillArrays;
    private double totalBytes;
    private int followed;
    private double traffic;
    private boolean hasSpillArrays;
    private boolean fallsShort;
    private boolean overloadsC1;

    RegionSelector(BlockOrder blockOrder, Survey survey, SplitGoal goal, Extractor extractor, boolean hasRanges) {
        this.hasRanges = hasRanges;
        this.blockOrder = blockOrder;
        this.survey = survey;
        this.goal = goal;
        cost = new RegionCost(blockOrder, survey);
        totalWork = blockOrder.work();
        hadSpillArrays = extractor.hasSpillArrays();
        hasSpillArrays = hadSpillArrays;
        for (Block block : blockOrder.blocks) {
            totalBytes += blockOrder.bytes[block.id()];
            followed += block.predecessors().size() * (1 + block.params().size());
            Obstacle pin = survey.pinning(block);
            if (pin != null) {
                unavailable.set(blockOrder.position[block.id()]);
                note(pin);
            }
        }
    }

    /** Regions that together take about that many bytes off the function, or as many as there are. */
    List<List<Block>> choose(int excess, boolean insisting) {
        if (goal.scope() == SplitGoal.Scope.LOOPS) {
            offerLoops();
        } else {
            offerStarts();
        }
        List<Candidate> chosen = new ArrayList<>();
        double gained = 0;
        boolean isCutShort = false;
        while (gained < excess && !queue.isEmpty()) {
            Candidate best = queue.remove();
            int blocked = unavailable.nextSetBit(best.start);
            if (blocked >= 0 && blocked < best.end) {
                offer(best.start, blocked, best.rejections);
                continue;
            }
            Survey.Verdict verdict = survey.judge(blocksOf(best));
            boolean allocates = verdict.needsCarrier() && !hasSpillArrays;
            if (verdict.obstacle() != null || (allocates && goal.isOptional())) {
                reject(best, verdict.obstacle());
            } else if (allocates && !best.allocates) {
                queue.add(best.chargedForSpilling());
                reject(best, null);
            } else if (allocates && !chosen.isEmpty() && !insisting) {
                isCutShort = true; // with what is chosen out of the way, the next round may do without a spill array
                break;
            } else {
                chosen.add(best);
                gained += best.gain;
                traffic += best.traffic;
                overloadsC1 |= best.registers > C1Registers.LIMIT;
                hasSpillArrays |= allocates;
                unavailable.set(best.start, best.end);
                offer(best.end, blockOrder.blocks.size(), 0);
            }
        }
        fallsShort = !isCutShort && gained < excess / 2.0;
        chosen.sort(Comparator.comparingInt(Candidate::start));
        List<List<Block>> regions = new ArrayList<>();
        for (Candidate candidate : chosen) {
            regions.add(blocksOf(candidate));
        }
        return regions;
    }

    /** Does the function have a spill array, or a chosen region need one? */
    boolean countsOnSpillArrays() {
        return hasSpillArrays;
    }

    /** Did the regions gain less than half of what was asked? */
    boolean fallsShort() {
        return fallsShort;
    }

    /** Would moving values through the spill arrays take longer than the function's own work? */
    boolean isSwampedByTraffic() {
        return traffic > totalWork;
    }

    /** Is a chosen region more than C1 can compile? It comes to that where a call has to pass very many values. */
    boolean overloadsC1() {
        return overloadsC1;
    }

    /** What stood in the way most often. */
    @Nullable
    Obstacle mainObstacle() {
        Obstacle main = null;
        for (Obstacle obstacle : Obstacle.values()) {
            if (obstacle != Obstacle.ENTRY
                    && obstacles[obstacle.ordinal()] > (main == null ? 0 : obstacles[main.ordinal()])) {
                main = obstacle;
            }
        }
        return main;
    }

    private void offerLoops() {
        for (int position = 0; position < blockOrder.blocks.size(); position++) {
            if (blockOrder.startsOutermostLoop(position)) {
                offer(position, blockOrder.blocks.size(), 0);
            }
        }
    }

    /** In a large function only the most promising start of each stretch is tried, which keeps the time linear. */
    private void offerStarts() {
        // Edges and their arguments take time to follow, but have no bytes.
        double spacing = Math.max(totalBytes, (double) followed * followed / totalBytes) / STARTS_PER_FUNCTION;
        double stretch = (double) goal.cap() / STARTS_PER_HELPER;
        stretch = goal.scope() == SplitGoal.Scope.HALF ? stretch : Math.min(spacing, stretch);
        int best = -1;
        double bytes = 0;
        for (int position = 0; position < blockOrder.blocks.size(); position++) {
            Block block = blockOrder.blocks.get(position);
            if (!unavailable.get(position)
                    && !block.isLanding()
                    && (best < 0 || startCost(position) < startCost(best))) {
                best = position;
            }
            bytes += blockOrder.bytes[block.id()];
            if (best >= 0
                    && (bytes >= stretch || unavailable.get(position) || position == blockOrder.blocks.size() - 1)) {
                offer(best, blockOrder.blocks.size(), 0);
                best = -1;
                bytes = 0;
            }
        }
    }

    private double startCost(int position) {
        Block block = blockOrder.blocks.get(position);
        int live = survey.liveness().countIn(block) + block.params().size();
        // The start of a case or of an arm, where no other part of the order runs into it.
        boolean isFresh = true;
        for (Edge edge : block.predecessors()) {
            isFresh &= blockOrder.position[edge.source().id()] != position - 1
                    || edge.source().edges().size() > 2;
        }
        return blockOrder.timesEntered(block) * (1 + live) * (isFresh ? 0.25 : 1);
    }

    /** Queues the best region that has this start and ends by the given position. */
    private void offer(int start, int latestEnd, int rejections) {
        if (start >= latestEnd) {
            return;
        }
        Candidate best = null;
        cost.restart(start);
        for (int end = start + 1; end <= latestEnd && !unavailable.get(end - 1); end++) {
            cost.grow();
            if (cost.obstacle != null) {
                note(cost.obstacle);
                break;
            }
            if (cost.bytes > goal.cap()) {
                break;
            }
            if (cost.bytes > goal.leastGain() && cost.price() && cost.helperBytes <= goal.cap()) {
                double gain = cost.bytes - cost.callBytes * Math.max(1, blockOrder.scale);
                double score = gain < goal.leastGain() ? 0 : score(gain, start);
                if (score > (best == null ? 0 : best.score)) {
                    best = new Candidate(
                            start,
                            end,
                            gain,
                            cost.traffic * cost.timesEntered,
                            cost.helperRegisters(),
                            cost.needsSpillArray,
                            score,
                            rejections);
                }
            }
        }
        if (best != null) {
            queue.add(best);
        }
    }

    private double score(double gain, int start) {
        boolean allocates = cost.needsSpillArray && !hadSpillArrays;
        double calls = Math.max(0, cost.timesEntered);
        boolean wanted = switch (goal.scope()) {
            case ANY -> true;
            case HALF -> !allocates;
            case CHEAP -> !allocates && !cost.forwards() && calls * cost.callTime <= CHEAP * totalWork;
            case FRAME -> !allocates && !cost.forwards() && cost.slots > 0;
            case LOOPS -> cost.holdsLoop && blockOrder.startsOutermostLoop(start) && calls < 2;
        };
        double bulk = Math.max(1, (double) cost.helperBytes / (hasRanges ? RANGE : cost.switches() ? GROUP : PIECE));
        double registerLoad =
                goal.scope() == SplitGoal.Scope.HALF ? 0 : (double) cost.helperRegisters() / C1Registers.AIM;
        bulk = Math.max(bulk, cost.frameLoad()) * Math.max(1, registerLoad * registerLoad);
        double penalty = (allocates ? SPILL_PENALTY : 1) * (cost.forwards() ? FORWARDING_PENALTY : 1);
        return wanted ? gain / ((calls + STANDING_CALLS) * cost.callTime * bulk * bulk * penalty) : 0;
    }

    /** Tries the same start with ever earlier ends. */
    private void reject(Candidate candidate, @Nullable Obstacle obstacle) {
        if (obstacle != null) {
            note(obstacle);
        }
        if (candidate.rejections < MAX_REJECTIONS) {
            int cut = Math.max(1, (candidate.end - candidate.start) * candidate.rejections / MAX_REJECTIONS);
            offer(candidate.start, candidate.end - cut, candidate.rejections + 1);
        }
    }

    private List<Block> blocksOf(Candidate candidate) {
        return blockOrder.blocks.subList(candidate.start, candidate.end);
    }

    private void note(Obstacle obstacle) {
        obstacles[obstacle.ordinal()]++;
    }
}
