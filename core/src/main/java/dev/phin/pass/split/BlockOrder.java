package dev.phin.pass.split;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Loops;
import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import dev.phin.stack.Prices;
import dev.phin.transform.extract.Obstacle;
import dev.phin.transform.extract.Survey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function's blocks in a row, with their sizes and how often they run. The row keeps together each loop, the blocks
 * that one dominates, and cases that fall into each other, so every region worth having is a stretch of it.
 */
final class BlockOrder {
    /** Rounds of a loop. One that could move whole counts for more, so that it is not cut. */
    private static final double ROUNDS = 8;

    private static final double SMALL_LOOP_ROUNDS = 64;
    private static final double RARE = 1.0 / 256;
    private static final double HOTTEST = 1e12;

    final List<Block> blocks = new ArrayList<>();
    final Loops loops;
    final FrameCost frames;
    /** True bytes for each estimated one. */
    final double scale;
    // These go by block id.
    final int[] position;
    final double[] bytes;
    final double[] frequency;
    final int[] slots;
    final int[] registers;
    /** By value id: the position of its last use, leaving aside releases. */
    final int[] lastUse;

    private final Survey survey;
    private final BitSet isJudged = new BitSet();
    private final @Nullable Obstacle[] confining;
    private final boolean[] doomed;
    private final double[] weightOut;
    private final double[] timesEntered;
    private final double[] loopBytes;

    /** The estimates are scaled to add up to the function's true size. */
    BlockOrder(Function function, Survey survey, FrameCost frames, int size, int cap) {
        this.frames = frames;
        slots = frames.slots(function);
        int limit = function.blockLimit();
        this.survey = survey;
        confining = new Obstacle[function.valueLimit()];
        loops = new Loops(function);
        position = new int[limit];
        bytes = new double[limit];
        registers = new int[limit];
        frequency = new double[limit];
        doomed = new boolean[limit];
        weightOut = new double[limit];
        timesEntered = new double[limit];
        loopBytes = new double[limit];
        lastUse = new int[function.valueLimit()];
        int[] dominated = dominatedBytes(function, survey.dominators());
        scale = (double) size / Math.max(1, dominated[function.entry().id()]);
        for (Block block : function.blocks()) {
            bytes[block.id()] = scale * bytesOf(block);
            registers[block.id()] = C1Registers.estimate(block);
        }
        arrange(function, dominated, cap / 8);
        findLastUses();
        estimateFrequencies(cap);
    }

    /** How often an edge is taken in one run of the function. */
    double frequency(Edge edge) {
        Block source = edge.source();
        if (edge.isCatch()) {
            return frequency[source.id()] * RARE * RARE;
        }
        double taken = frequency[source.id()] * weight(edge) / weightOut[source.id()];
        Block loop = loops.innermost(source);
        return loop != null && leavesLoop(edge) ? Math.min(taken, timesEntered[loop.id()]) : taken;
    }

    /** How often a block is reached other than by another round of its own loop. */
    double timesEntered(Block block) {
        return timesEntered[block.id()];
    }

    /** The bytes of code that one run of the function executes. */
    double work() {
        double work = 0;
        for (Block block : blocks) {
            Inst last = block.terminator();
            double table = last.op() == Op.SWITCH ? scale * (Prices.of(last) - Prices.ofSwitch(0, 0)) : 0;
            work += (bytes[block.id()] - table) * frequency[block.id()];
        }
        return work;
    }

    /** The blocks of the loops with more than that many bytes, without those of the small, orderly loops in them. */
    Set<Block> blocksOfLoopsOver(int size) {
        Set<Block> found = new HashSet<>();
        for (Block block : blocks) {
            Block loop = loops.innermost(block);
            while (loop != null && loopBytes[loop.id()] <= size && loops.isIrreducible(loop)) {
                loop = loops.parent(loop);
            }
            if (loop != null && loopBytes[loop.id()] > size) {
                found.add(block);
            }
        }
        return found;
    }

    int mostLive() {
        int most = 0;
        for (Block block : blocks) {
            most = Math.max(most, block.params().size() + survey.liveness().countIn(block));
        }
        return most;
    }

    int arguments() {
        return blocks.stream()
                .flatMap(block -> block.edges().stream())
                .mapToInt(Edge::argumentCount)
                .sum();
    }

    int argumentsLeavingLoops() {
        int arguments = 0;
        for (Block block : blocks) {
            for (Edge edge : block.edges()) {
                arguments += leavesLoop(edge) ? edge.argumentCount() : 0;
            }
        }
        return arguments;
    }

    boolean startsOutermostLoop(int start) {
        Block block = blocks.get(start);
        return loops.isHeader(block) && loops.depth(block) == 1;
    }

    /** Why a value can cross no region's edge, or null. */
    @Nullable
    Obstacle confining(Value value) {
        if (value.type().isPrimitive()) {
            return null;
        }
        if (!isJudged.get(value.id())) {
            isJudged.set(value.id());
            confining[value.id()] = survey.confining(value);
        }
        return confining[value.id()];
    }

    /** By block id: the estimated bytes of all the blocks that it dominates. */
    static int[] dominatedBytes(Function function, Dominators dominators) {
        int[] sums = new int[function.blockLimit()];
        List<Block> order = dominators.preorder();
        for (int i = order.size() - 1; i >= 0; i--) {
            Block block = order.get(i);
            Block parent = dominators.parent(block);
            sums[block.id()] += bytesOf(block);
            if (parent != null) {
                sums[parent.id()] += sums[block.id()];
            }
        }
        return sums;
    }

    /** With the loads of its operands and the store of its result. */
    static int bytesOf(Inst inst) {
        return Prices.withOperands(inst, BlockOrder::access) + (inst.useCount() > 1 ? access(inst) : 0);
    }

    /** In a function this large, only the first parameters have short slots. */
    private static int access(Value value) {
        return value instanceof Param param && param.block().isEntry() && param.index() < 3 ? 1 : 2;
    }

    private static int bytesOf(Block block) {
        int size = 0;
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            size += inst.op() == Op.GOTO && Traces.next(block) != null ? 0 : bytesOf(inst);
        }
        for (Edge edge : block.edges()) {
            for (int i = 0; i < edge.argumentCount(); i++) {
                Value argument = edge.argument(i);
                size += argument instanceof Literal ? 3 : argument instanceof Inst && argument.useCount() == 1 ? 2 : 0;
            }
        }
        return size;
    }

    /** Depth first, taking a block once all but its back edges are behind, and finishing a loop before its exits. */
    private void arrange(Function function, int[] dominated, int smallTail) {
        int[] waitingFor = new int[position.length];
        for (Block block : function.blocks()) {
            for (Edge edge : block.predecessors()) {
                waitingFor[block.id()] += loops.isBackEdge(edge) ? 0 : 1;
            }
        }
        Map<Block, Deque<Block>> readyIn = new HashMap<>();
        Deque<Block> open = new ArrayDeque<>(List.of(function.entry()));
        readyIn.put(function.entry(), new ArrayDeque<>(open));
        boolean[] inTail = new boolean[position.length];
        List<Block> ready = new ArrayList<>();
        while (!open.isEmpty()) {
            Block block = Objects.requireNonNull(readyIn.get(open.peek())).poll();
            if (block == null) {
                readyIn.remove(open.pop());
                continue;
            }
            position[block.id()] = blocks.size();
            blocks.add(block);
            if (loops.isHeader(block)) {
                open.push(block);
                readyIn.put(block, new ArrayDeque<>());
            }
            ready.clear();
            for (int i = 0; i < block.successorCount(); i++) {
                Edge edge = block.successor(i);
                if (!loops.isBackEdge(edge) && --waitingFor[edge.target().id()] == 0) {
                    ready.add(edge.target());
                }
            }
            boolean isSwitch = block.terminator().op() == Op.SWITCH;
            ready.sort((a, b) -> isSwitch ? b.id() - a.id() : dominated[b.id()] - dominated[a.id()]);
            for (Block next : ready) {
                // A short way out of a loop, such as a throw, stays with the code that takes it.
                Block parent = Objects.requireNonNull(survey.dominators().parent(next));
                inTail[next.id()] = inTail[parent.id()]
                        || (next.predecessors().size() == 1
                                && dominated[next.id()] <= smallTail
                                && leavesLoop(next.predecessors().getFirst())
                                && !endsRound(block));
                Block loop = inTail[next.id()]
                        ? open.peek()
                        : loops.isHeader(next) ? loops.parent(next) : loops.innermost(next);
                while (loop != null && !readyIn.containsKey(loop)) {
                    loop = loops.parent(loop);
                }
                Objects.requireNonNull(readyIn.get(loop == null ? function.entry() : loop))
                        .push(next);
            }
        }
    }

    /** Is it the test of a loop, at its top or bottom? */
    private boolean endsRound(Block block) {
        Block first = block;
        for (Block before = Traces.previous(first); before != null; before = Traces.previous(first)) {
            first = before;
        }
        return block.terminator().op() == Op.IF
                && (loops.isHeader(first) || loops.isBackEdge(block.edge(0)) || loops.isBackEdge(block.edge(1)));
    }

    private void findLastUses() {
        for (Block block : blocks) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                for (int i = 0; i < inst.operandCount() && inst.op() != Op.RELEASE; i++) {
                    noteUse(inst.operand(i), block);
                }
            }
            for (int e = 0; e < block.successorCount(); e++) {
                Edge edge = block.successor(e);
                for (int i = 0; i < edge.argumentCount(); i++) {
                    noteUse(edge.argument(i), block);
                }
            }
        }
    }

    private void noteUse(Value value, Block block) {
        if (!(value instanceof Literal)) {
            lastUse[value.id()] = position[block.id()];
        }
    }

    private void estimateFrequencies(int cap) {
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            doomed[block.id()] = block.terminator().op() != Op.RETURN;
            for (Edge edge : block.edges()) {
                doomed[block.id()] &= doomed[edge.target().id()] && edge.target() != block;
            }
            Block loop = loops.innermost(block);
            if (loop != null) {
                loopBytes[loop.id()] += bytes[block.id()];
                Block outer = loop == block ? loops.parent(loop) : null;
                if (outer != null) {
                    loopBytes[outer.id()] += loopBytes[loop.id()];
                }
            }
        }
        for (Block block : blocks) {
            double entered = block.isEntry() ? 1 : 0;
            for (Edge edge : block.predecessors()) {
                entered += position[edge.source().id()] < position[block.id()] ? frequency(edge) : 0;
            }
            Block around = loops.isHeader(block) ? loops.parent(block) : loops.innermost(block);
            entered = Math.min(entered, around == null ? 1 : frequency[around.id()]);
            timesEntered[block.id()] = entered;
            double rounds =
                    !loops.isHeader(block) ? 1 : loopBytes[block.id()] <= cap / 2.0 ? SMALL_LOOP_ROUNDS : ROUNDS;
            frequency[block.id()] = Math.min(HOTTEST, entered * rounds);
            for (Edge edge : block.edges()) {
                weightOut[block.id()] += weight(edge);
            }
        }
    }

    private double weight(Edge edge) {
        return doomed[edge.target().id()] ? RARE : leavesLoop(edge) ? 1 / ROUNDS : 1;
    }

    private boolean leavesLoop(Edge edge) {
        Block loop = loops.innermost(edge.source());
        return loop != null && !loops.contains(loop, edge.target());
    }
}
