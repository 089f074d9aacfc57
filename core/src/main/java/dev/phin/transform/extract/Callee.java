package dev.phin.transform.extract;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Element;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.User;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds a helper's body: takes in its inputs, adopts the region's blocks, and turns each exit into a return. */
final class Callee {
    private final Function helper;
    private final Call call;
    private final Boundary boundary;
    private final CallingConvention convention;
    private final SpillArrays spillArrays;
    /** What stands in the helper for each value of the caller. */
    private final Map<Value, Value> inside = new HashMap<>();

    private final Map<Element, Value> arrays = new EnumMap<>(Element.class);

    Callee(Function helper, Call call, SpillArrays spillArrays) {
        this.helper = helper;
        this.call = call;
        this.spillArrays = spillArrays;
        boundary = call.boundary;
        convention = call.convention;
    }

    /** The region's one entry edge must be gone. */
    void build() {
        List<Block> blocks = boundary.region.blocks;
        for (Block block : blocks) {
            block.keepCatches(boundary.enclosing.catchesKept(block));
        }
        receiveInputs();
        for (Block block : blocks) {
            helper.adopt(block);
        }
        for (int number = 0; number < boundary.exits.size(); number++) {
            leave(boundary.exits.get(number), number);
        }
        for (Inst release : boundary.releases) {
            boolean isInside =
                    inside.containsKey(release.operand(0)) && !(inside.get(release.operand(0)) instanceof Literal);
            if (!isInside && !release.releasesSlot()) {
                release.remove();
            }
        }
        for (Block block : helper.blocks()) {
            rename(block);
        }
    }

    private void receiveInputs() {
        List<Value> arguments = call.arguments();
        List<Param> params = helper.entry().params();
        for (int i = 0; i < params.size(); i++) {
            inside.put(arguments.get(i), params.get(i));
            if (spillArrays.isSpillArray(arguments.get(i))) {
                params.get(i).nameLike(arguments.get(i));
            }
        }
        for (Map.Entry<Element, Value> array : call.arrays.entrySet()) {
            arrays.put(array.getKey(), Objects.requireNonNull(inside.get(array.getValue())));
        }
        Emitter code = emitter(helper.entry(), call.line);
        for (Map.Entry<Value, CallingConvention.Place> entry : convention.inputs.entrySet()) {
            Value input = entry.getKey();
            CallingConvention.Place place = entry.getValue();
            Value param = inside.get(input);
            Value value = param != null
                    ? code.restore(param, place, input.type())
                    : place.way() == CallingConvention.Way.CELL ? code.load(place, input.type()) : Literal.ofNull();
            if (param != null && param != value && call.isLetGo(input)) {
                code.release(param, null);
            }
            receive(input, value, code);
        }
        if (boundary.self != null) {
            receive(boundary.self, params.getFirst(), code);
        }
        code.block().jump(call.start);
    }

    private void receive(Value input, Value value, Emitter code) {
        inside.put(input, value);
        value.nameLike(input);
        if (call.isReleasedBefore(input)) {
            code.release(value, null);
        }
    }

    private void leave(Exit exit, int number) {
        boolean mergesReferences = false;
        boolean usesCells = false;
        for (Exit.Output output : exit.outputs()) {
            mergesReferences |= !output.isDirect && output.type.isReference();
            usesCells |= place(output).way() != CallingConvention.Way.RESULT;
        }
        // Without frames, references that meet for the first time make the verifier load their classes.
        boolean apart = !exit.isHandler()
                && (!usesCells || (mergesReferences && !helper.owner().hasFrames()));
        Block shared = null;
        for (User way : exit.ways) {
            Value[] values = exit.differing(way);
            Block from = way.block();
            int line = from.terminator().line();
            boolean endsBlock = from.catches().isEmpty() && from.edges().size() <= 1;
            if (endsBlock) {
                from.removeTerminator();
            }
            Block to;
            if (apart && (endsBlock || mergesReferences)) {
                to = helper.addBlockAfter(from);
                handBack(exit, number, List.of(values), emitter(to, line));
                values = new Value[0];
            } else {
                shared = shared == null ? sharedExit(exit, number, call.line) : shared;
                to = shared;
            }
            if (endsBlock) {
                from.jump(to, values);
            } else {
                ((Edge) way).redirect(to, values);
            }
        }
    }

    private Block sharedExit(Exit exit, int number, int line) {
        Block block = helper.addBlock();
        List<Value> values = new ArrayList<>();
        for (Exit.Output output : exit.merged) {
            boolean isException = exit.isHandler() && values.size() == exit.merged.size() - 1;
            Value value =
                    isException ? block.append(new Inst(Op.CAUGHT, output.type, null)) : block.addParam(output.type);
            if (output.model != null) {
                value.nameLike(output.model);
            }
            values.add(value);
        }
        handBack(exit, number, values, emitter(block, line));
        return block;
    }

    private void handBack(Exit exit, int number, List<Value> merged, Emitter code) {
        Map<CallingConvention.Way, Value> returned = new EnumMap<>(CallingConvention.Way.class);
        List<Exit.Output> outputs = exit.outputs();
        for (int i = 0; i < outputs.size(); i++) {
            Exit.Output output = outputs.get(i);
            put(place(output), output.isDirect ? Objects.requireNonNull(output.model) : merged.get(i), returned, code);
        }
        if (convention.exit != null) {
            put(convention.exit, Literal.of(number), returned, code);
        }
        Value low = returned.get(CallingConvention.Way.LOW_HALF);
        if (low != null) {
            code.add(Op.RETURN, Type.VOID, null, code.pack(low, returned.get(CallingConvention.Way.HIGH_HALF)));
        } else if (convention.result.isVoid()) {
            code.add(Op.RETURN, Type.VOID, null);
        } else {
            Value result = returned.getOrDefault(CallingConvention.Way.RESULT, Literal.zero(convention.result));
            code.add(Op.RETURN, Type.VOID, null, result);
        }
    }

    private static void put(
            CallingConvention.Place place, Value value, Map<CallingConvention.Way, Value> returned, Emitter code) {
        if (place.way() == CallingConvention.Way.CELL) {
            code.store(place, value);
        } else {
            returned.put(place.way(), value);
        }
    }

    private void rename(Block block) {
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            for (int i = 0; i < inst.operandCount(); i++) {
                Value renamed = inside.get(inst.operand(i));
                if (renamed != null) {
                    inst.setOperand(i, renamed);
                }
            }
        }
        for (int e = 0; e < block.successorCount(); e++) {
            Edge edge = block.successor(e);
            for (int i = 0; i < edge.argumentCount(); i++) {
                Value renamed = inside.get(edge.argument(i));
                if (renamed != null) {
                    edge.setArgument(i, renamed);
                }
            }
        }
    }

    private CallingConvention.Place place(Exit.Output output) {
        return Objects.requireNonNull(convention.outputs.get(output));
    }

    private Emitter emitter(Block block, int line) {
        return new Emitter(block, line, spillArrays, arrays, List.of());
    }
}
