package dev.phin.transform.extract;

import dev.phin.ir.Element;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where each value travels between a caller and its helper. Results go in the return value as far as they fit: one of
 * any type, or two ints. The rest, and the inputs beyond the last parameter, go in the cells of {@link SpillArrays}.
 */
final class CallingConvention {
    /** C2 refuses methods with many more, and their callers. */
    private static final int MAX_PARAMETERS = 30;

    /** What is left for inputs beside a receiver and the spill arrays for ints and for references. */
    static final int MAX_INPUTS = MAX_PARAMETERS - 3;

    enum Way {
        PARAMETER,
        RESULT,
        LOW_HALF,
        HIGH_HALF,
        CELL,
        /** It can only be null, so it need not travel. */
        NOWHERE
    }

    /**
     * The way of one value.
     *
     * @param type the type that it travels by
     * @param cast whether the receiving side casts it back
     */
    record Place(Way way, Type type, int cell, boolean cast) {}

    final Map<Value, Place> inputs = new LinkedHashMap<>();
    final Map<Exit.Output, Place> outputs = new HashMap<>();
    /** How many cells it needs of each kind of spill array. */
    final Map<Element, Integer> cells = new EnumMap<>(Element.class);

    /** The place of the exit's number, if there are several exits. */
    @Nullable
    Place exit;

    Type result = Type.VOID;

    @Nullable
    Obstacle obstacle;

    private final Boundary boundary;
    private final Survey survey;

    CallingConvention(Boundary boundary, Survey survey) {
        this.boundary = boundary;
        this.survey = survey;
        placeOutputs();
        placeInputs();
    }

    private void placeOutputs() {
        List<Exit.Output> waiting = new ArrayList<>();
        for (Exit.Output output : boundary.outputs) {
            if (output.type.isUninitialized()) {
                obstacle = Obstacle.UNINITIALIZED;
                return;
            } else if (output.type.kind() == Type.Kind.NULL) {
                outputs.put(output, new Place(Way.NOWHERE, output.type, 0, false));
            } else {
                waiting.add(output);
            }
        }
        boolean numbered = boundary.exits.size() > 1;
        if (pack(waiting, numbered)) {
            return;
        }
        Exit.Output returned = numbered || waiting.isEmpty() ? null : waiting.getFirst();
        for (Exit.Output output : waiting) {
            returned = fromObject(output) == TypeLegalizer.Return.IMPOSSIBLE ? output : returned;
        }
        Map<Element, Integer> shared = new EnumMap<>(Element.class);
        if (returned != null) {
            waiting.remove(returned);
            result = survey.legalizer.declared(returned.type);
            boolean cast = !result.equals(returned.type) && needsCast(fromObject(returned));
            outputs.put(returned, new Place(Way.RESULT, result, 0, cast));
            exit = numbered ? cell(Type.INT, TypeLegalizer.Return.NOTHING, shared) : null;
        } else if (numbered) {
            result = Type.INT;
            exit = new Place(Way.RESULT, result, 0, false);
        }
        for (Exit.Output output : waiting) {
            if (output.exits.size() > 1) {
                outputs.put(output, cell(output.type, fromObject(output), shared));
            }
        }
        for (Exit each : boundary.exits) {
            Map<Element, Integer> used = new EnumMap<>(shared);
            for (Exit.Output output : each.outputs()) {
                if (!outputs.containsKey(output)) {
                    outputs.put(output, cell(output.type, fromObject(output), used));
                }
            }
        }
    }

    /** Puts two ints in a long, if that is all there is: the exit's number and one output, or two outputs. */
    private boolean pack(List<Exit.Output> waiting, boolean numbered) {
        boolean fits = numbered ? !waiting.isEmpty() : waiting.size() == 2;
        for (Exit.Output output : waiting) {
            fits &= output.type.equals(Type.INT);
        }
        for (Exit each : boundary.exits) {
            fits &= !numbered || each.outputs().size() <= 1;
        }
        if (!fits) {
            return false;
        }
        result = Type.LONG;
        Place low = new Place(Way.LOW_HALF, Type.INT, 0, false);
        for (Exit.Output output : waiting) {
            outputs.put(output, new Place(Way.HIGH_HALF, Type.INT, 0, false));
        }
        if (numbered) {
            exit = low;
        } else {
            outputs.put(waiting.getFirst(), low);
        }
        return true;
    }

    private void placeInputs() {
        int count = boundary.self == null ? 0 : 1;
        // The helper reads its inputs before it writes anything, so they may share cells with the outputs.
        Map<Element, Integer> used = new EnumMap<>(Element.class);
        for (Value input : boundary.inputs) {
            Type type = input.type();
            Obstacle confined = survey.confining(input);
            if (confined != null) {
                obstacle = confined;
                return;
            }
            if (boundary.enclosing.parked.contains(input) && type.kind() != Type.Kind.NULL) {
                inputs.put(input, cell(type, survey.legalizer.fromObject(input), used));
                continue;
            }
            Type declared = survey.legalizer.declared(type);
            boolean cast = !declared.equals(type) && needsCast(survey.legalizer.fromObject(input));
            boolean travels = type.kind() != Type.Kind.NULL;
            inputs.put(input, new Place(travels ? Way.PARAMETER : Way.NOWHERE, declared, 0, cast));
            count += travels ? 1 : 0;
        }
        List<Value> all = new ArrayList<>(boundary.inputs);
        all.removeAll(boundary.enclosing.parked);
        for (Element kind : SpillArrays.KINDS) {
            for (int i = all.size() - 1; i >= 0 && count + cells.size() > MAX_PARAMETERS; i--) {
                Value input = all.get(i);
                Type type = input.type();
                if (type.kind() == Type.Kind.NULL
                        || SpillArrays.kindOf(type) != kind
                        || survey.spillArrays.isSpillArray(input)) {
                    continue;
                }
                TypeLegalizer.Return back =
                        type.isPrimitive() ? TypeLegalizer.Return.NOTHING : survey.legalizer.fromObject(input);
                if (back != TypeLegalizer.Return.IMPOSSIBLE) {
                    inputs.put(input, cell(type, back, used));
                    count--;
                }
            }
        }
        if (count + cells.size() > MAX_PARAMETERS) {
            obstacle = Obstacle.PARAMETERS;
        }
    }

    private Place cell(Type type, TypeLegalizer.Return back, Map<Element, Integer> used) {
        Element kind = SpillArrays.kindOf(type);
        int index = used.getOrDefault(kind, 0);
        used.put(kind, index + 1);
        cells.put(kind, Math.max(index + 1, cells.getOrDefault(kind, 0)));
        return new Place(Way.CELL, kind.type(), index, needsCast(back));
    }

    private boolean needsCast(TypeLegalizer.Return back) {
        if (back == TypeLegalizer.Return.IMPOSSIBLE) {
            obstacle = Obstacle.TYPE;
        }
        return back == TypeLegalizer.Return.CAST;
    }

    private TypeLegalizer.Return fromObject(Exit.Output output) {
        if (output.type.isPrimitive()) {
            return TypeLegalizer.Return.NOTHING;
        }
        return output.isDirect
                ? survey.legalizer.fromObject(Objects.requireNonNull(output.model))
                : survey.legalizer.fromObject(output.type, output.model);
    }
}
