package dev.phin.transform.extract;

import dev.phin.ir.Block;
import dev.phin.ir.Descriptors;
import dev.phin.ir.Element;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.transform.Hub;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Puts a call in the place of a region that has one entry edge, from a block that does nothing else. */
final class Call {
    final Boundary boundary;
    final CallingConvention convention;
    final Block start;
    final int line;
    final Map<Element, Value> arrays = new EnumMap<>(Element.class);

    private final Block gate;
    private final SpillArrays spillArrays;
    private final Set<Value> releasedBefore = new HashSet<>();
    private final Set<Value> released = new HashSet<>();
    private final Map<Exit.Output, Value> received = new HashMap<>();

    /** Only looks, so that all calls of a batch can be planned before any is made. */
    Call(Boundary boundary, CallingConvention convention, Survey survey) {
        this.boundary = boundary;
        this.convention = convention;
        spillArrays = survey.spillArrays;
        start = boundary.region.start();
        gate = boundary.region.entries.getFirst().source();
        line = Emitter.hasCallWithoutLine(boundary.region.blocks) ? Inst.NO_LINE : firstLine(survey);
        for (Value input : boundary.inputs) {
            if (input.type().isReference()) {
                noteReleases(input, survey);
            }
        }
    }

    /** Should the helper let go of an input after its last use? It does for a temporary. */
    boolean isReleasedBefore(Value input) {
        return releasedBefore.contains(input);
    }

    /** Is the input ever let go of? */
    boolean isLetGo(Value input) {
        return released.contains(input);
    }

    /** The receiver, the inputs that have a parameter, and the spill arrays. */
    List<Value> arguments() {
        Set<Value> arguments = new LinkedHashSet<>();
        if (boundary.self != null) {
            arguments.add(boundary.self);
        }
        for (Map.Entry<Value, CallingConvention.Place> input : convention.inputs.entrySet()) {
            if (input.getValue().way() == CallingConvention.Way.PARAMETER) {
                arguments.add(input.getKey());
            }
        }
        arguments.addAll(arrays.values());
        return new ArrayList<>(arguments);
    }

    /**
     * Makes the helper and the call. What stands for each value that the region defined goes into {@code replacements}:
     * the other calls of the batch still go by the old values.
     */
    Function make(Helpers declarer, Map<Value, Value> replacements) {
        for (Map.Entry<Element, Integer> need : convention.cells.entrySet()) {
            arrays.put(need.getKey(), spillArrays.reserve(need.getKey(), need.getValue()));
        }
        Function helper = declareHelper(declarer);
        gate.removeTerminator();
        Emitter code = emitter(gate);
        for (Map.Entry<Value, CallingConvention.Place> input : convention.inputs.entrySet()) {
            if (input.getValue().way() == CallingConvention.Way.CELL) {
                code.store(input.getValue(), input.getKey());
            }
        }
        Set<Object> letGo = new HashSet<>();
        for (Inst release : boundary.releases) {
            if (letGo.add(release.operand(0) instanceof Literal slot ? slot.constant() : release.operand(0))) {
                code.release(release.operand(0), release.payload());
            }
        }
        Op op = boundary.self == null ? Op.INVOKE_STATIC : Op.INVOKE_SPECIAL;
        Member member = helper.owner().memberOf(helper);
        Inst result = code.add(op, convention.result, member, arguments().toArray(new Value[0]));
        if (!gate.function().hasMonitors()) {
            code.enclosing(catchesOfCall());
        }
        resume(result, code);
        for (Exit.Output output : boundary.outputs) {
            if (output.isDirect) {
                replacements.put(Objects.requireNonNull(output.model), Objects.requireNonNull(received.get(output)));
            }
        }
        new Callee(helper, this, spillArrays).build();
        return helper;
    }

    private List<EnclosingHandlers.Catch> catchesOfCall() {
        List<EnclosingHandlers.Catch> catches = new ArrayList<>();
        for (EnclosingHandlers.Catch handler : boundary.enclosing.catches) {
            catches.add(boundary.enclosing.needsParked(handler) ? fetchingParked(handler) : handler);
        }
        return catches;
    }

    /** A landing block that takes the parked arguments out of the spill array and goes on to the handler. */
    private EnclosingHandlers.Catch fetchingParked(EnclosingHandlers.Catch handler) {
        Block landing = gate.function().addBlockAfter(gate);
        Emitter code = emitter(landing);
        Inst caught = code.add(
                Op.CAUGHT, Objects.requireNonNull(handler.landing().first()).type(), null);
        Map<Value, Value> fetched = new HashMap<>();
        for (Value parked : boundary.enclosing.parked) {
            fetched.put(
                    parked, read(Objects.requireNonNull(convention.inputs.get(parked)), parked.type(), caught, code));
        }
        List<Value> arguments = new ArrayList<>();
        for (Value argument : handler.arguments()) {
            arguments.add(fetched.getOrDefault(argument, argument));
        }
        arguments.add(caught);
        landing.jump(handler.landing().edge(0).target(), arguments.toArray(new Value[0]));
        return new EnclosingHandlers.Catch(handler.type(), landing, List.of(), handler.annotations());
    }

    private Function declareHelper(Helpers declarer) {
        List<Type> types = new ArrayList<>();
        for (Value argument : arguments()) {
            CallingConvention.Place place = convention.inputs.get(argument);
            if (argument != boundary.self) {
                types.add(place == null ? argument.type() : place.type());
            }
        }
        return declarer.declare(gate.function(), boundary.self == null, Descriptors.method(types, convention.result));
    }

    private void resume(Inst result, Emitter code) {
        List<Exit> exits = boundary.exits;
        if (exits.isEmpty()) {
            // The helper never returns, but the verifier cannot know.
            code.add(Op.THROW, Type.VOID, null, Literal.ofNull());
            return;
        }
        if (convention.exit == null) {
            follow(exits.getFirst(), result, code);
            return;
        }
        for (Exit.Output output : boundary.outputs) {
            if (output.exits.size() > 1) {
                receive(output, result, code);
            }
        }
        Value number = read(convention.exit, Type.INT, result, code);
        Block branch = code.block();
        Hub.dispatch(branch, number, exits.size()).atLine(line);
        Block previous = branch;
        for (Exit exit : exits) {
            Emitter stub = emitter(branch.function().addBlockAfter(previous));
            branch.addEdge(stub.block());
            follow(exit, result, stub);
            previous = stub.block();
        }
    }

    private void follow(Exit exit, Inst result, Emitter code) {
        for (Exit.Output output : exit.outputs()) {
            if (!received.containsKey(output)) {
                receive(output, result, code);
            }
        }
        List<Value> arguments = new ArrayList<>();
        int merged = 0;
        for (Value agreed : exit.agreed) {
            arguments.add(agreed != null ? agreed : received.get(exit.merged.get(merged++)));
        }
        Block target = exit.target;
        if (target == null) {
            code.add(Op.RETURN, Type.VOID, null, arguments.toArray(new Value[0]));
            return;
        }
        if (target.isLanding()) {
            arguments.add(received.get(exit.merged.get(merged)));
            target = target.edge(0).target();
        }
        code.block().jump(target, arguments.toArray(new Value[0]));
    }

    private void receive(Exit.Output output, Inst result, Emitter code) {
        Value value = read(Objects.requireNonNull(convention.outputs.get(output)), output.type, result, code);
        received.put(output, value);
        if (output.model != null) {
            value.nameLike(output.model);
            // What is read ahead of the exits' branch holds nothing of the variable on an exit that does not set it.
            if (output.exits.size() < boundary.exits.size() && (output.exits.size() > 1 || value == result)) {
                value.markAliased();
            }
            for (Use use = output.model.firstUse(); output.isDirect && use != null; use = use.next()) {
                if (use.isRelease() && boundary.region.contains(use.user().block())) {
                    code.release(value, null);
                    break;
                }
            }
        }
    }

    private static Value read(CallingConvention.Place place, Type type, Inst result, Emitter code) {
        return switch (place.way()) {
            case RESULT, PARAMETER -> code.restore(result, place, type);
            case LOW_HALF -> code.unpack(result, false);
            case HIGH_HALF -> code.unpack(result, true);
            case CELL -> code.load(place, type);
            case NOWHERE -> Literal.ofNull();
        };
    }

    /** HotSpot pairs locks only if all that could trap under one has a handler. Elsewhere only the call needs any. */
    private Emitter emitter(Block block) {
        List<EnclosingHandlers.Catch> catches = block.function().hasMonitors() ? boundary.enclosing.catches : List.of();
        return new Emitter(block, line, spillArrays, arrays, catches);
    }

    private void noteReleases(Value input, Survey survey) {
        boolean before = input.variable() == null
                && !(input instanceof Param param && param.block().isEntry());
        boolean ever = before;
        for (Block block : survey.releasing(input)) {
            ever = true;
            before |= survey.dominators.dominates(block, gate);
        }
        if (before) {
            releasedBefore.add(input);
        }
        if (ever) {
            released.add(input);
        }
    }

    /** A line that runs whenever the call does: that at which the region starts, or else the last on the way there. */
    private int firstLine(Survey survey) {
        int first = Emitter.firstLine(start.edge(0).target());
        for (Block block = gate; first == Inst.NO_LINE && block != null; block = survey.dominators.parent(block)) {
            for (Inst inst = block.last(); first == Inst.NO_LINE && inst != null; inst = inst.previous()) {
                first = block.catches().isEmpty() || inst.op() != Op.GOTO ? inst.line() : first;
            }
        }
        for (int i = 0; first == Inst.NO_LINE && i < boundary.region.blocks.size(); i++) {
            first = Emitter.firstLine(boundary.region.blocks.get(i));
        }
        return first;
    }
}
