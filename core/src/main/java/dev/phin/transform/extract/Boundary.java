package dev.phin.transform.extract;

import dev.phin.analysis.Locks;
import dev.phin.ir.Block;
import dev.phin.ir.Descriptors;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.User;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that crosses the edge of a region: control, values, exceptions and releases. Finding it changes nothing. */
final class Boundary {
    final Region region;
    /** The helper's receiver; null if it is static. */
    final @Nullable Value self;

    final EnclosingHandlers enclosing;
    final Set<Value> inputs = new LinkedHashSet<>();
    final List<Exit> exits = new ArrayList<>();
    final List<Exit.Output> outputs = new ArrayList<>();
    /** The releases inside of values from outside. */
    final List<Inst> releases = new ArrayList<>();
    /** If there is one, the rest may be incomplete. */
    final @Nullable Obstacle obstacle;

    private final Survey survey;
    /** The values from outside that the caller must not hold during the call. */
    private final Set<Value> letGo = new LinkedHashSet<>();

    private final Map<Value, Exit.Output> directOutputs = new HashMap<>();
    private final Map<Variable, Exit.Output> mergedOutputs = new HashMap<>();

    Boundary(List<Block> blocks, Survey survey) {
        this.survey = survey;
        region = new Region(blocks);
        self = region.entries.isEmpty() ? null : survey.receiver.at(region.start());
        enclosing = new EnclosingHandlers(region, survey);
        obstacle = find();
    }

    /** Would the call need a handler among these blocks, or a value that they do not hand back since it was dead? */
    boolean dependsOn(Set<Block> blocks) {
        List<Value> needed = new ArrayList<>(self == null ? List.of() : List.of(self));
        for (EnclosingHandlers.Catch handler : enclosing.catches) {
            if (blocks.contains(handler.landing())) {
                return true;
            }
            needed.addAll(handler.arguments());
            needed.addAll(survey.liveness.liveIn(handler.landing()));
        }
        for (Value value : needed) {
            boolean moves = !(value instanceof Literal) && blocks.contains(value.block());
            if (moves && !survey.liveness.isLiveIn(value, region.start())) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Obstacle find() {
        Obstacle found = checkBlocks();
        if (found != null || (found = checkEntries()) != null || (found = enclosing.find()) != null) {
            return found;
        }
        findReleases();
        if (!enclosing.park(letGo)) {
            return Obstacle.RELEASE;
        }
        findExits();
        for (Exit exit : exits) {
            if (exit.target != null && survey.locks.held(exit.target) != survey.locks.held(region.start())) {
                return Obstacle.LOCKS;
            }
            findOutputs(exit);
        }
        if (survey.locks.held(region.start()).depth() > 0 && handsBackLock()) {
            return Obstacle.LOCKS;
        }
        findInputs();
        return retainsReleased() ? Obstacle.RELEASE : null;
    }

    private @Nullable Obstacle checkBlocks() {
        for (Block block : region.blocks) {
            Obstacle pin = survey.pinning(block);
            if (pin != null) {
                return pin;
            }
        }
        int depth = survey.locks.held(region.start()).depth();
        for (Block block : region.blocks) {
            if (survey.locks.fewest(block) < depth) {
                return Obstacle.LOCKS;
            }
        }
        return null;
    }

    private @Nullable Obstacle checkEntries() {
        Function function = survey.function;
        if (self == null && Effects.mayAwaitInitializer(function)) {
            return Obstacle.NO_RECEIVER;
        }
        boolean needsHub = region.hasSeveralStarts();
        for (Edge entry : region.entries) {
            Block target = entry.target();
            if (entry.isCatch()) {
                return Obstacle.HANDLER;
            }
            if (!needsHub) {
                continue;
            }
            if (!survey.locks.areStructured() || survey.locks.held(target) != survey.locks.held(region.start())) {
                return Obstacle.LOCKS;
            }
            if (!function.isStatic() && (self == null || survey.receiver.at(target) != self)) {
                return Obstacle.NO_RECEIVER;
            }
            for (Value value : survey.liveness.liveIn(target)) {
                if (value.type().isUninitialized()) {
                    return Obstacle.UNINITIALIZED;
                }
            }
        }
        return null;
    }

    private void findExits() {
        Map<Object, Exit> known = new HashMap<>();
        for (Block block : region.blocks) {
            Inst last = block.terminator();
            if (last.op() == Op.RETURN) {
                addWay(last, null, known);
            }
            int count = block.edges().size() + enclosing.catchesKept(block);
            for (int i = 0; i < count; i++) {
                Edge edge = block.successor(i);
                if (!region.contains(edge.target())) {
                    addWay(edge, edge.target(), known);
                }
            }
        }
    }

    private void addWay(User way, @Nullable Block target, Map<Object, Exit> known) {
        Object key = target == null ? Op.RETURN : target;
        Exit exit = known.get(key);
        if (exit == null) {
            exit = new Exit(target);
            known.put(key, exit);
            exits.add(exit);
        }
        exit.ways.add(way);
    }

    private void findOutputs(Exit exit) {
        Block target = exit.target;
        if (target != null) {
            for (Value value : survey.liveness.liveIn(target)) {
                if (region.defines(value)) {
                    addDirect(value, exit);
                }
            }
        }
        for (int i = 0; i < Exit.argumentCount(exit.ways.getFirst()); i++) {
            Param param = target == null ? null : target.params().get(i);
            Type type = param == null ? Descriptors.result(survey.function.descriptor()) : param.type();
            Value agreed = agreedArgument(exit, i);
            if (agreed != null && region.defines(agreed)) {
                Exit.Output direct = directOutputs.get(agreed);
                agreed = direct != null && direct.exits.contains(exit) ? agreed : null;
            }
            if (type.kind() == Type.Kind.NULL) {
                agreed = Literal.ofNull();
            }
            exit.agreed.add(agreed);
            if (agreed == null) {
                addMerged(type, param, exit);
            }
        }
        if (target != null && target.isLanding()) {
            Inst caught = Objects.requireNonNull(target.first());
            addMerged(caught.type(), caught, exit);
        }
    }

    private @Nullable Value agreedArgument(Exit exit, int index) {
        Value first = Exit.argument(exit.ways.getFirst(), index);
        for (User way : exit.ways) {
            if (!Exit.argument(way, index).sameAs(first)) {
                return null;
            }
        }
        // What the helper lets go of, the caller must not keep, so the helper hands it back where it is still needed.
        return letGo.contains(first) ? null : first;
    }

    private void addDirect(Value value, Exit exit) {
        Exit.Output output = directOutputs.get(value);
        if (output == null) {
            output = new Exit.Output(value.type(), value, true);
            directOutputs.put(value, output);
            outputs.add(output);
        }
        output.exits.add(exit);
        exit.direct.add(output);
    }

    /** Exits that set the same primitive variable share an output, so the caller reads it once. */
    private void addMerged(Type type, @Nullable Value model, Exit exit) {
        Variable variable = model == null || !type.isPrimitive() ? null : model.variable();
        Exit.Output output = variable == null ? null : mergedOutputs.get(variable);
        if (output == null || !output.type.equals(type) || output.exits.contains(exit)) {
            output = new Exit.Output(type, model, false);
            outputs.add(output);
            if (variable != null) {
                mergedOutputs.put(variable, output);
            }
        }
        output.exits.add(exit);
        exit.merged.add(output);
    }

    /** HotSpot pairs locks by following copies, and cannot see that a helper returns the object that was locked. */
    private boolean handsBackLock() {
        for (Exit.Output output : outputs) {
            if (output.model != null && output.type.isReference() && Locks.reachesUnlock(output.model)) {
                return true;
            }
        }
        return false;
    }

    private void findInputs() {
        inputs.addAll(enclosing.parked);
        Set<Block> starts = new HashSet<>();
        for (Edge entry : region.entries) {
            if (starts.add(entry.target())) {
                inputs.addAll(entry.target().params());
            }
        }
        for (Block block : region.blocks) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (inst.op() != Op.RELEASE && inst.op() != Op.RETURN) {
                    addInputs(inst.operands());
                }
            }
            int count = block.edges().size() + enclosing.catchesKept(block);
            for (int i = 0; i < count; i++) {
                if (region.contains(block.successor(i).target())) {
                    addInputs(block.successor(i).arguments());
                }
            }
        }
        for (Exit exit : exits) {
            for (User way : exit.ways) {
                addInputs(exit.differing(way));
            }
        }
    }

    private void addInputs(Value[] values) {
        for (Value value : values) {
            if (value != self && !(value instanceof Literal) && !region.defines(value)) {
                inputs.add(value);
            }
        }
    }

    /** Finds the releases of values from outside, and those after which the helper goes on to a call or a loop. */
    private void findReleases() {
        Set<Block> leadToWork = null;
        for (Block block : region.blocks) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (inst.op() == Op.RELEASE && !region.defines(inst.operand(0))) {
                    releases.add(inst);
                    leadToWork = leadToWork == null ? blocksLeadingToWork() : leadToWork;
                    if (!(inst.operand(0) instanceof Literal) && isWork(inst, leadToWork)) {
                        letGo.add(inst.operand(0));
                    }
                }
            }
        }
    }

    /** Would the caller still hold an object that the helper lets go of? */
    private boolean retainsReleased() {
        for (Value value : letGo) {
            for (Exit exit : exits) {
                if (exit.target != null && isNeededAt(value, exit.target)) {
                    return true;
                }
            }
            for (EnclosingHandlers.Catch handler : enclosing.catches) {
                if (isNeededAt(value, handler.landing())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A later helper could be called on {@code this}. */
    private boolean isNeededAt(Value value, Block block) {
        return survey.liveness.isLiveIn(value, block) || (value == self && survey.receiver.at(block) == self);
    }

    private Set<Block> blocksLeadingToWork() {
        Set<Block> leading = new HashSet<>();
        List<Block> work = new ArrayList<>();
        for (Block block : region.blocks) {
            boolean closesLoop = false;
            for (Edge edge : block.edges()) {
                closesLoop |= region.contains(edge.target()) && survey.dominators.dominates(edge.target(), block);
            }
            if (closesLoop || isWork(Objects.requireNonNull(block.first()), Set.of())) {
                leading.add(block);
                work.add(block);
            }
        }
        while (!work.isEmpty()) {
            for (Edge edge : work.removeLast().predecessors()) {
                if (region.contains(edge.source()) && leading.add(edge.source())) {
                    work.add(edge.source());
                }
            }
        }
        return leading;
    }

    /** Does a call, an allocation or one of the given blocks come at or after an instruction? */
    private static boolean isWork(Inst from, Set<Block> leadToWork) {
        for (Inst inst = from; inst != null; inst = inst.next()) {
            if (inst.op().isCall() || inst.op() == Op.NEW_ARRAY) {
                return true;
            }
        }
        for (int i = 0; i < from.block().successorCount(); i++) {
            if (leadToWork.contains(from.block().successor(i).target())) {
                return true;
            }
        }
        return false;
    }
}
