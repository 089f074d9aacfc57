package dev.phin.stack;

import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Inst;
import dev.phin.ir.Lifetimes;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills the chunks with steps, in the order of the IR's instructions. */
final class Scheduler {
    private static final Value[] NO_VALUES = {};
    private static final int LOOKAHEAD = 16;

    private final Method method;
    private final @Nullable Flow[] flows;
    private final Stretches stretches;
    private final Operands operands = new Operands();
    private final Operands.@Nullable Tree[] exitTrees;
    private final Map<Constant, Flow> pinnedLiterals = new HashMap<>();
    private final List<Step> markers = new ArrayList<>();
    private @Nullable Flow[] scratch = new Flow[8];
    private int time;

    /** The current instruction's place in its chunk. */
    private int index;

    /** The first of the current chunk's outgoing links that may be a catch edge without its step. */
    private int nextCatch;

    private Scheduler(Method method) {
        this.method = method;
        flows = new Flow[method.function.valueLimit()];
        stretches = new Stretches(method);
        exitTrees = new Operands.Tree[method.chunks.size()];
    }

    static void schedule(Method method) {
        Scheduler scheduler = new Scheduler(method);
        for (Chunk chunk : method.chunks) {
            scheduler.survey(chunk);
        }
        for (Chunk chunk : method.chunks) {
            scheduler.addMoves(chunk);
        }
        scheduler.time = 0;
        for (Chunk chunk : method.chunks) {
            scheduler.fill(chunk);
        }
        scheduler.finish();
    }

    private void survey(Chunk chunk) {
        time++;
        for (Param param : paramsOf(chunk)) {
            Local local = define(param, chunk);
            local.isParameter = chunk.index == 0;
            // Only a helper can be passed what the input kept on the stack.
            local.isTransient &= !local.isParameter || (method.function.origin() != null && !param.isReceiver());
        }
        for (Inst inst : chunk.body) {
            time++;
            if (inst.op() == Op.RELEASE) {
                Flow released = canLetGo(inst.operand(0)) ? flowOf(inst.operand(0)) : null;
                if (released != null) {
                    released.local.hasRelease = true;
                }
                continue;
            }
            if (inst.op() == Op.HOLD) {
                continue;
            }
            method.hasCalls |= inst.op().isCall();
            boolean arithmetic = inst.op().compareTo(Op.LDC) < 0;
            for (int i = 0; i < inst.operandCount(); i++) {
                boolean isIndex = i == 1 && inst.op() == Op.ARRAY_LOAD;
                noteUse(inst.operand(i), chunk, isIndex || (i == 0 && !arithmetic));
            }
            if (initializesThis(inst)) {
                flows[inst.id()] = flowOf(inst.operand(0)); // it happens in place, in slot 0
            } else if (!inst.type().isVoid()) {
                define(inst, chunk);
            }
        }
        time++;
        for (Value operand : chunk.exitOperands) {
            noteUse(operand, chunk, false);
        }
    }

    private static List<Param> paramsOf(Chunk chunk) {
        return chunk.index == 0 || chunk.incoming.getFirst().arguments.length > 0 ? chunk.block.params() : List.of();
    }

    private Local define(Value value, Chunk chunk) {
        Local local = method.addLocal(value, value.type(), value.variable(), chunk);
        // No release names an object before its constructor has run, so its slot is let go of like a temporary's.
        local.isTransient = (value.variable() == null || (value instanceof Inst made && made.op() == Op.NEW))
                && !value.type().isPrimitive()
                && !(value instanceof Inst inst && inst.op() == Op.LDC);
        flows[value.id()] = new Flow(local, time);
        return local;
    }

    private void noteUse(Value value, Chunk chunk, boolean atBottom) {
        if (!(value instanceof Literal)) {
            Objects.requireNonNull(flowOf(value)).noteUse(time, chunk, atBottom);
        }
    }

    private void addMoves(Chunk chunk) {
        if (chunk.index == 0) {
            return;
        }
        for (Param param : paramsOf(chunk)) {
            if (param.useCount() == 0 || chunk.stackParams.contains(param)) {
                continue;
            }
            Local phi = Objects.requireNonNull(flowOf(param)).local;
            phi.moves = new ArrayList<>(chunk.incoming.size());
            for (Link link : chunk.incoming) {
                Value argument = link.arguments[param.index()];
                Flow source = flowOf(argument);
                Move move = new Move(
                        link, phi, source == null ? null : source.local, source == null ? (Literal) argument : null);
                if (source != null) {
                    source.moves++;
                    source.local.loads++;
                }
                link.moves = link.moves.isEmpty() ? new ArrayList<>(2) : link.moves;
                link.moves.add(move);
                phi.moves.add(move);
            }
        }
    }

    private void fill(Chunk chunk) {
        time++;
        nextCatch = 0;
        if (!chunk.stackParams.isEmpty()) {
            receive(chunk);
        }
        for (index = 0; index < chunk.body.size(); index++) {
            Inst inst = chunk.body.get(index);
            time++;
            if (inst.op() == Op.CAUGHT) {
                keep(inst, new Operands.Tree(null, time), chunk);
            } else if (inst.op() == Op.HOLD) {
                hold(inst, chunk);
            } else if (inst.op() != Op.RELEASE) {
                emit(inst, chunk);
            } else if (inst.releasesSlot()) {
                new Step(Step.Kind.RELEASE, 0, 0).before(chunk.exit).amount = ((Literal) inst.operand(0)).asInt();
                method.releasesSlots = true;
            } else if (canLetGo(inst.operand(0))) {
                Local local = Objects.requireNonNull(flowOf(inst.operand(0))).local;
                new Step(Step.Kind.RELEASE, 0, 0).of(local).before(chunk.exit);
            }
        }
        time++;
        Step exit = chunk.exit;
        exitTrees[chunk.index] = arrange(chunk.exitOperands, exit);
        if (exit.kind == Step.Kind.GOTO) {
            exit.pushes = exit.pops; // they stay for the target
        } else if (exit.kind == Step.Kind.INST) {
            attachCatches(exit, chunk);
        }
    }

    /** A value that the chunk goes on to use is still there, in its slot or on the stack. */
    private void hold(Inst hold, Chunk chunk) {
        for (int i = 0; i < hold.operandCount(); i++) {
            Flow flow = canLetGo(hold.operand(i)) ? flowOf(hold.operand(i)) : null;
            if (flow != null && (flow.lastChunk != chunk.index || flow.lastUse < time)) {
                new Step(Step.Kind.HOLD, 0, 0).of(flow.local).before(chunk.exit);
                flow.local.loads++;
            }
        }
    }

    /** A pass may find that a released value is a parameter. If the input keeps that to the end, so does its slot. */
    private static boolean canLetGo(Value value) {
        return !(value instanceof Literal) && !Lifetimes.isKeptParameter(value);
    }

    private void receive(Chunk chunk) {
        List<Param> params = chunk.stackParams;
        for (int i = params.size() - 1; i >= 0; i--) {
            store(params.get(i), chunk);
        }
        // The lowest one's expression is the whole branching, from the first test on.
        int first = stretches.startBefore(chunk.index);
        Operands.Tree branching = first < 0 ? null : exitTrees[first];
        if (branching != null) {
            operands.dropSince(branching.time);
        }
        for (int i = 0; i < params.size(); i++) {
            offer(params.get(i), i == 0 && branching != null ? branching : new Operands.Tree(null, time), chunk);
        }
    }

    private void emit(Inst inst, Chunk chunk) {
        Value[] values = inst.operandCount() == 0 ? NO_VALUES : inst.operands();
        boolean hasResult = !inst.type().isVoid();
        if (inst.op() == Op.INIT) {
            hasResult = !initializesThis(inst) && inst.isUsed();
            if (hasResult) { // the constructor takes one copy and leaves the other initialized
                Value[] doubled = new Value[values.length + 1];
                System.arraycopy(values, 0, doubled, 1, values.length);
                doubled[0] = values[0];
                values = doubled;
            }
        } else if (inst.op() == Op.ADD || inst.op() == Op.SUB) {
            loadAheadOfIncrement(inst, chunk);
        }
        Step step = new Step(Step.Kind.INST, 0, hasResult ? inst.type().size() : 0).before(chunk.exit);
        step.inst = inst;
        step.type = inst.type();
        step.line = inst.line();
        Operands.Tree tree = arrange(values, step);
        attachCatches(step, chunk);
        if (hasResult) {
            keep(inst, tree, chunk);
        } else if (inst.op() == Op.PUT_FIELD || inst.op() == Op.ARRAY_STORE) {
            offerAssigned(values[values.length - 1], tree, chunk);
        }
    }

    /** In {@code a[i++]} the old value is loaded first, so that the new one can take its slot. */
    private void loadAheadOfIncrement(Inst sum, Chunk chunk) {
        Flow old = sum.operand(1) instanceof Literal ? flowOf(sum.operand(0)) : null;
        if (old == null || old.usesLeft < 2 || sum.variable() == null || sum.variable() != old.local.variable) {
            return;
        }
        for (int ahead = 1; ahead < LOOKAHEAD && index + ahead <= chunk.body.size(); ahead++) {
            boolean isExit = index + ahead == chunk.body.size();
            Value[] used =
                    isExit ? chunk.exitOperands : chunk.body.get(index + ahead).operands();
            if (Arrays.asList(used).contains(sum.operand(0))) {
                if (old.waiting != null) {
                    old.waiting.consumer = -1;
                }
                Step marker = marker(chunk);
                operands.offer(old, new Operands.Tree(marker, time), marker, time + ahead, 2);
                return;
            }
        }
    }

    /** In {@code f(a, x.y = b)} the assignment is the expression for {@code b}, and other operands go under it. */
    private void offerAssigned(Value assigned, Operands.Tree assignment, Chunk chunk) {
        Flow flow = flowOf(assigned);
        if (flow != null
                && flow.uses == 2
                && flow.usesLeft == 1
                && flow.moves == 0
                && flow.lastChunk == chunk.index
                && flow.made >= assignment.time) {
            operands.offer(flow, assignment, marker(chunk), flow.lastUse, flow.local.variable == null ? 2 : 1);
        }
    }

    private Operands.Tree arrange(Value[] values, Step step) {
        if (scratch.length < values.length) {
            scratch = new Flow[2 * values.length];
        }
        for (int i = 0; i < values.length; i++) {
            Flow flow = flowOf(values[i]);
            scratch[i] = flow;
            step.pops += values[i].type().size();
            if (flow != null) {
                flow.usesLeft--;
            }
        }
        if (values.length != 2 || !operands.preferExchanged(scratch[0], scratch[1], time)) {
            return operands.arrange(values, scratch, step, time);
        }
        Step user = step;
        if (step.kind == Step.Kind.BRANCH) {
            step.condition = step.condition.mirror();
        } else if (step.inst == null || !step.inst.isCommutative()) {
            if (step.pops != 2) {
                return operands.arrange(values, scratch, step, time);
            }
            user = new Step(Step.Kind.SWAP, 2, 2).before(step);
        }
        Flow first = scratch[0];
        scratch[0] = scratch[1];
        scratch[1] = first;
        return operands.arrange(new Value[] {values[1], values[0]}, scratch, user, time);
    }

    private void attachCatches(Step step, Chunk chunk) {
        Block block = step.inst().block();
        if (block.thrower() == step.inst) {
            step.links = new Link[block.catches().size()];
            for (int i = 0; i < step.links.length; i++) {
                step.links[i] = chunk.outgoing.get(nextCatch++);
                step.links[i].thrower = step;
            }
        }
    }

    private void keep(Value value, Operands.Tree tree, Chunk chunk) {
        store(value, chunk);
        offer(value, tree, chunk);
    }

    private void store(Value value, Chunk chunk) {
        Local local = Objects.requireNonNull(flowOf(value)).local;
        local.store = Step.store(local).before(chunk.exit);
    }

    private void offer(Value value, Operands.Tree tree, Chunk chunk) {
        Flow flow = Objects.requireNonNull(flowOf(value));
        int consumer = flow.consumer(stretches);
        if (consumer >= 0) {
            operands.offer(flow, tree, marker(chunk), consumer, flow.claim());
        }
    }

    private Step marker(Chunk chunk) {
        Step marker = Step.marker().before(chunk.exit);
        markers.add(marker);
        return marker;
    }

    private void finish() {
        for (Step marker : markers) {
            if (marker.kind == Step.Kind.START) {
                marker.remove();
            }
        }
        Chunk entry = method.chunks.getFirst();
        for (int i = 0; i < method.locals.size() && !pinnedLiterals.isEmpty(); i++) {
            Local local = method.locals.get(i);
            if (local.value instanceof Literal literal) {
                local.store = Step.store(local).before(entry.first());
                Step.push(literal.constant()).before(local.store);
            }
        }
    }

    /**
     * Null for a literal that is pushed where it is used. Under a lock HotSpot wants a handler even for an {@code ldc},
     * so a method with locks loads such literals once, at its start.
     */
    private @Nullable Flow flowOf(Value value) {
        if (!(value instanceof Literal literal)) {
            return Objects.requireNonNull(flows[value.id()], "a value is used where it is not defined");
        }
        if (!method.function.hasMonitors() || !Immediates.needsPool(literal.constant())) {
            return null;
        }
        Flow flow = pinnedLiterals.get(literal.constant());
        if (flow == null) {
            flow = new Flow(method.addLocal(literal, literal.type(), null, method.chunks.getFirst()), 0);
            pinnedLiterals.put(literal.constant(), flow);
        }
        return flow;
    }

    private static boolean initializesThis(Inst inst) {
        return inst.op() == Op.INIT && inst.operand(0).type().kind() == Type.Kind.UNINITIALIZED_THIS;
    }
}
