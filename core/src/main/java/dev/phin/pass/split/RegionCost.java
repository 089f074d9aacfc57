package dev.phin.pass.split;

import dev.phin.analysis.Locks;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.stack.Prices;
import dev.phin.transform.extract.Extractor;
import dev.phin.transform.extract.Helpers;
import dev.phin.transform.extract.Obstacle;
import dev.phin.transform.extract.Survey;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a {@link BlockOrder} that grows a block at a time, with a running estimate of what would cross its edge.
 * It is quick and nearly right; the {@link Survey} has the last word.
 */
final class RegionCost {
    // Bytes of code for each part of a call.
    private static final int CALL = 4;
    private static final int ACCESS = 2;
    private static final int SPILL_ARRAY = 3;
    private static final int CELL_INPUT = 5;
    private static final int CELL_RESULT = 6;
    private static final int CELL_REFERENCE = 8;
    private static final int PACKING = 7;
    private static final int EXIT_SWITCH = 16;
    private static final int EXIT_CASE = 6;
    private static final int SIDE_ENTRY = 4;

    // Time, in units of one byte of ordinary code.
    private static final double CALL_TIME = 10;
    private static final double INPUT_TIME = 0.5;
    private static final double CELL_TIME = 1;
    private static final double ENTRY_SWITCH_TIME = 8;
    private static final double EXIT_TEST_TIME = 4;

    private final BlockOrder blockOrder;
    private final Survey survey;

    // Marks count only if they equal the stamp, so nothing needs clearing. The first group goes by value id.
    private int stamp;
    private final int[] isInput;
    private final int[] isOutput;
    private final int[] isMerged;
    private final @Nullable Value[] firstArgument;
    private final int[] isTarget;
    /** How many throwers lead there, counted from the first until one does not. */
    private final int[] throwersTo;

    private final int[] mergedAt;
    private final int[] mergedNonIntsAt;
    private final int[] mergedReferencesAt;
    private final int[] entriesAt;

    /** Of the blocks outside that it leads to: how many there are with each number of merged parameters. */
    private final int[] targetsMerging;

    private int start;
    private int end;
    private Locks.Held held;
    private int inputs;
    private int outputs;
    private int nonIntOutputs;
    private int referenceOutputs;
    private int confinedOutputs;
    private int starts;
    private int sideEntries;
    private int catchEntries;
    private int throwers;

    // Sums over the blocks outside that it leads to.
    private int targets;
    private int landings;
    /** The landings that need no exit, because they can cover the call. */
    private int landingsAround;

    private int targetsUnderOtherLocks;
    private int merged;
    private int mergedNonInts;
    private int mergedReferences;
    /** No target has more merged parameters. */
    private int mostMerged;

    private @Nullable Value returned;
    private boolean returns;
    private boolean returnsDiffer;

    double bytes;
    double timesEntered;
    boolean holdsLoop;
    private boolean callsHelper;
    int slots;
    private int registers;
    private boolean recurs;
    private boolean recursThroughHelper;

    /** Why it cannot grow any further. */
    @Nullable
    Obstacle obstacle;

    // What price() finds.
    int callBytes;
    int helperBytes;
    /** The bytes of code, on both sides, that go to filling and reading cells. */
    int traffic;

    double callTime;
    boolean needsSpillArray;

    RegionCost(BlockOrder blockOrder, Survey survey) {
        this.blockOrder = blockOrder;
        this.survey = survey;
        int values = blockOrder.lastUse.length;
        int blocks = blockOrder.position.length;
        isInput = new int[values];
        isOutput = new int[values];
        isMerged = new int[values];
        firstArgument = new Value[values];
        isTarget = new int[blocks];
        throwersTo = new int[blocks];
        mergedAt = new int[blocks];
        mergedNonIntsAt = new int[blocks];
        mergedReferencesAt = new int[blocks];
        entriesAt = new int[blocks];
        targetsMerging = new int[values + 1];
        held = survey.locks().held(blockOrder.blocks.getFirst());
    }

    void restart(int position) {
        stamp++;
        Arrays.fill(targetsMerging, 0, mostMerged + 1, 0);
        targets = landings = landingsAround = targetsUnderOtherLocks = 0;
        merged = mergedNonInts = mergedReferences = mostMerged = 0;
        start = position;
        end = position;
        held = survey.locks().held(blockOrder.blocks.get(position));
        inputs = outputs = nonIntOutputs = referenceOutputs = confinedOutputs = 0;
        starts = sideEntries = catchEntries = throwers = 0;
        returns = returnsDiffer = holdsLoop = callsHelper = recurs = recursThroughHelper = false;
        slots = registers = 0;
        bytes = timesEntered = 0;
        obstacle = null;
    }

    /** Takes in the next block. */
    void grow() {
        Block block = blockOrder.blocks.get(end++);
        bytes += blockOrder.bytes[block.id()];
        slots += blockOrder.slots[block.id()];
        registers += blockOrder.registers[block.id()];
        if (survey.locks().fewest(block) < held.depth()) {
            obstacle = Obstacle.LOCKS;
        }
        if (isTarget[block.id()] == stamp) {
            countTarget(block, -1);
        }
        enter(block);
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            if (inst.op() == Op.RETURN) {
                noteReturn(inst);
            }
            for (int i = 0; i < inst.operandCount() && inst.op() != Op.RELEASE; i++) {
                use(inst.operand(i));
            }
            define(inst);
            callsHelper |= Helpers.isCalledBy(inst);
            if (blockOrder.frames.recurs(inst)) {
                recurs = true;
                recursThroughHelper |= Helpers.isCalledBy(inst);
            }
        }
        if (!block.catches().isEmpty()) {
            throwers++;
            landingsAround = 0;
        }
        for (int i = 0; i < block.successorCount(); i++) {
            follow(block.successor(i));
        }
    }

    /** Is it entered in several places, so that its helper has to switch again? */
    boolean switches() {
        return starts > 1;
    }

    /** Would its helper switch only to call the next one, or add a third frame to each level of a recursion? */
    boolean forwards() {
        return (switches() && callsHelper) || recursThroughHelper;
    }

    /** Once it is priced: C1's registers for its helper. Moving a value through a cell takes about one for each byte. */
    int helperRegisters() {
        return registers + traffic;
    }

    /** How many times over it fills the frame that a recursion can afford. */
    double frameLoad() {
        return recurs ? (double) (slots + inputs) / blockOrder.frames.budget() : 0;
    }

    /** Estimates the call, unless the stretch cannot be a region as it stands. */
    boolean price() {
        if (catchEntries > 0 || confinedOutputs > 0 || targetsUnderOtherLocks > 0) {
            return false;
        }
        while (mostMerged > 0 && targetsMerging[mostMerged] == 0) {
            mostMerged--;
        }
        int exits = targets - landingsAround + (returns ? 1 : 0);
        int exceptions = landings - landingsAround;
        boolean returnsValue = returns && returned != null && (returnsDiffer || isInside(returned));
        int results = outputs + merged + exceptions + (returnsValue ? 1 : 0);
        int mostAtOneExit = Math.max(mostMerged, returnsValue ? 1 : 0);
        int nonInts = nonIntOutputs
                + mergedNonInts
                + exceptions
                + (returnsValue && returned != null && !returned.type().equals(Type.INT) ? 1 : 0);
        int references = referenceOutputs + mergedReferences + exceptions;
        boolean isPacked = nonInts == 0 && (exits > 1 ? results > 0 && outputs + mostAtOneExit <= 1 : results == 2);
        boolean inCells = !isPacked && results > (exits > 1 ? 0 : 1);
        int spilled = Math.max(0, inputs - Extractor.MAX_INPUTS);
        needsSpillArray = inCells || spilled > 0;
        int transfer = CELL_INPUT * spilled + (inCells ? CELL_RESULT * results + SPILL_ARRAY : isPacked ? PACKING : 0);
        // A value that travels in a cell is handled on both sides of the call.
        traffic = needsSpillArray
                ? 2 * (CELL_INPUT * spilled + CELL_RESULT * Math.min(results, outputs + mostAtOneExit))
                : 0;
        int dispatch = exits <= 1 ? 0 : exits == 2 ? EXIT_CASE : EXIT_SWITCH + EXIT_CASE * exits;
        callBytes =
                CALL + ACCESS * (inputs + results) + transfer + dispatch + (inCells ? CELL_REFERENCE * references : 0);
        callBytes += starts > 1 ? SIDE_ENTRY * sideEntries : 0;
        helperBytes = (int) bytes
                + 1
                + transfer
                + ACCESS * exits
                + (starts > 1 ? Prices.ofSwitch(starts, Long.MAX_VALUE) + Prices.JUMP : 0);
        callTime = CALL_TIME
                + INPUT_TIME * inputs
                + CELL_TIME * (spilled + (inCells ? 2 * results : 0))
                + (starts > 1 ? ENTRY_SWITCH_TIME : 0)
                + (exits > 1 ? EXIT_TEST_TIME : 0);
        return true;
    }

    private void enter(Block block) {
        entriesAt[block.id()] = 0;
        for (Edge edge : block.predecessors()) {
            if (!contains(edge.source()) || edge.source() == block) {
                countEntry(edge, 1);
                if (edge.isCatch() && blockOrder.position[edge.source().id()] < start) {
                    obstacle = Obstacle.HANDLER;
                }
            }
        }
        boolean isEnteredBefore = false;
        for (Edge edge : block.predecessors()) {
            isEnteredBefore |= blockOrder.position[edge.source().id()] < start;
        }
        for (Param param : block.params()) {
            if (isEnteredBefore) {
                inputs++;
                confine(param);
            }
            if (isTarget[block.id()] == stamp && isMerged[param.id()] != stamp) {
                addInput(Objects.requireNonNull(firstArgument[param.id()]));
            }
            define(param);
        }
    }

    private void countEntry(Edge edge, int change) {
        int id = edge.target().id();
        starts -= entriesAt[id] > 0 ? 1 : 0;
        entriesAt[id] += change;
        starts += entriesAt[id] > 0 ? 1 : 0;
        timesEntered += change * blockOrder.frequency(edge);
        catchEntries += edge.isCatch() ? change : 0;
        sideEntries += edge.source().terminator().op() == Op.SWITCH ? 0 : change;
    }

    private void follow(Edge edge) {
        Block target = edge.target();
        if (contains(target)) {
            countEntry(edge, -1);
            holdsLoop = true;
            for (int i = 0; i < edge.argumentCount(); i++) {
                use(edge.argument(i));
            }
            return;
        }
        int id = target.id();
        boolean isFirst = isTarget[id] != stamp;
        if (isFirst) {
            isTarget[id] = stamp;
            throwersTo[id] = mergedAt[id] = mergedNonIntsAt[id] = mergedReferencesAt[id] = 0;
        } else {
            countTarget(target, -1);
        }
        throwersTo[id] += throwersTo[id] == throwers - 1 ? 1 : 0;
        for (int i = 0; i < edge.argumentCount(); i++) {
            Param param = target.params().get(i);
            Value argument = edge.argument(i);
            Value first = isFirst ? argument : Objects.requireNonNull(firstArgument[param.id()]);
            firstArgument[param.id()] = first;
            if (isMerged[param.id()] != stamp && (isInside(argument) || !argument.sameAs(first))) {
                isMerged[param.id()] = stamp;
                mergedAt[id]++;
                mergedNonIntsAt[id] += param.type().equals(Type.INT) ? 0 : 1;
                mergedReferencesAt[id] += param.type().isReference() ? 1 : 0;
                addInput(first);
            }
            if (isMerged[param.id()] == stamp) {
                use(argument);
            }
        }
        countTarget(target, 1);
    }

    /** Adds a block outside to the sums, or takes it off them. */
    private void countTarget(Block target, int change) {
        int id = target.id();
        targetsUnderOtherLocks += survey.locks().held(target) == held ? 0 : change;
        targets += change;
        if (target.isLanding()) {
            landings += change;
            landingsAround += throwersTo[id] == throwers && mergedAt[id] == 0 ? change : 0;
        }
        merged += change * mergedAt[id];
        mergedNonInts += change * mergedNonIntsAt[id];
        mergedReferences += change * mergedReferencesAt[id];
        targetsMerging[mergedAt[id]] += change;
        mostMerged = Math.max(mostMerged, mergedAt[id]);
    }

    private void noteReturn(Inst inst) {
        Value value = inst.operandCount() == 0 ? null : inst.operand(0);
        returnsDiffer |= returns && value != null && returned != null && !value.sameAs(returned);
        returned = value;
        returns = true;
    }

    private void define(Value value) {
        if (blockOrder.lastUse[value.id()] >= end) {
            isOutput[value.id()] = stamp;
            countOutput(value, 1);
        }
    }

    private void use(Value value) {
        if (!isInside(value)) {
            addInput(value);
        } else if (isOutput[value.id()] == stamp && blockOrder.lastUse[value.id()] < end) {
            isOutput[value.id()] = 0;
            countOutput(value, -1);
        }
    }

    private void countOutput(Value value, int change) {
        outputs += change;
        if (!value.type().equals(Type.INT)) {
            nonIntOutputs += change;
            referenceOutputs += value.type().isReference() ? change : 0;
            confinedOutputs += blockOrder.confining(value) == null ? 0 : change;
        }
    }

    private void addInput(Value value) {
        if (!(value instanceof Literal) && !isInside(value) && isInput[value.id()] != stamp) {
            isInput[value.id()] = stamp;
            inputs += value instanceof Param param && param.isReceiver() ? 0 : 1;
            confine(value);
        }
    }

    private void confine(Value input) {
        Obstacle confined = blockOrder.confining(input);
        obstacle = confined == null ? obstacle : confined;
    }

    private boolean isInside(Value value) {
        return !(value instanceof Literal) && contains(value.block());
    }

    private boolean contains(Block block) {
        int position = blockOrder.position[block.id()];
        return start <= position && position < end;
    }
}
