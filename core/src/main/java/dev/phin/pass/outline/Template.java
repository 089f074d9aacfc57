package dev.phin.pass.outline;

import dev.phin.ir.Block;
import dev.phin.ir.Demands;
import dev.phin.ir.Descriptors;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import dev.phin.stack.Prices;
import dev.phin.transform.extract.Helpers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What some runs have in common, as the helper that can stand for all of them. */
final class Template {
    private static final int MAX_PARAMETERS = 8;

    /** A helper's entries in the constant pool and its line table, besides its name and descriptor. */
    private static final int REFERENCES = 28;

    // Deflate stores repeated code in little, and line entries and a new method in much: about these percentages.
    private static final int ZIPPED_REPEAT = 5;
    private static final int ZIPPED_LINE = 60;
    private static final int ZIPPED_METHOD = 70;

    private static final int LINE_ENTRY = 4;

    private final Shape model;
    private final Map<Run, Shape> shapes = new LinkedHashMap<>();

    /** The inputs, then those literals that differ. */
    private final List<Type> parameters = new ArrayList<>();

    private final BitSet differing = new BitSet();

    private Template(Shape model) {
        this.model = model;
    }

    /** For those candidates that are still there and alike; null if they are too few, or no descriptor fits them. */
    static @Nullable Template of(List<Run> candidates, Helpers helpers) {
        Template template = null;
        int taken = 0;
        for (Run run : candidates) {
            Shape shape = run.start < taken ? null : run.shape();
            if (shape != null && shape.isClosed() && (template == null || template.model.matches(shape))) {
                template = template == null ? new Template(shape) : template;
                template.shapes.put(run, shape);
                taken = run.end;
            }
        }
        return template != null && template.shapes.size() > 1 && template.findParameters(helpers) ? template : null;
    }

    List<Run> runs() {
        return new ArrayList<>(shapes.keySet());
    }

    private boolean findParameters(Helpers helpers) {
        for (int i = 0; i < model.literals.size(); i++) {
            for (Shape shape : shapes.values()) {
                differing.set(i, differing.get(i) || !shape.literals.get(i).sameAs(model.literals.get(i)));
            }
        }
        int count = arguments(model).size();
        for (int i = 0; i < count && count <= MAX_PARAMETERS; i++) {
            Type type = typeOfParameter(i);
            if (type == null || !helpers.canName(type)) {
                return false;
            }
            parameters.add(type);
        }
        Type result = model.resultType();
        return count <= MAX_PARAMETERS && result.kind() != Type.Kind.NULL && helpers.canName(result);
    }

    private List<Value> arguments(Shape shape) {
        List<Value> arguments = new ArrayList<>(shape.inputs);
        for (int i = differing.nextSetBit(0); i >= 0; i = differing.nextSetBit(i + 1)) {
            arguments.add(shape.literals.get(i));
        }
        return arguments;
    }

    /** What all its uses demand, if they agree; else the type that all its arguments have. */
    private @Nullable Type typeOfParameter(int index) {
        Set<@Nullable Type> demands = new HashSet<>();
        List<Integer> sources = sources();
        int operand = 0;
        for (Inst inst : model.insts) {
            for (int i = 0; i < inst.operandCount(); i++) {
                if (sources.get(operand++) == index) {
                    demands.add(Demands.of(inst, i));
                }
            }
        }
        Type demand = demands.size() == 1 ? demands.iterator().next() : null;
        Type type = demand != null ? demand : arguments(model).get(index).type();
        for (Shape shape : shapes.values()) {
            Type given = arguments(shape).get(index).type();
            if (demand != null ? !given.verifiesAs(type, origin().owner().hierarchy()) : !given.equals(type)) {
                return null;
            }
        }
        return type.kind() == Type.Kind.NULL ? null : type;
    }

    /** For each operand in order, the index of the parameter that gives it, or -1. */
    private List<Integer> sources() {
        List<Integer> sources = new ArrayList<>();
        int literal = 0;
        int next = model.inputs.size();
        for (int wire : model.wiring) {
            if (wire == Shape.LITERAL) {
                sources.add(differing.get(literal++) ? next++ : -1);
            } else {
                sources.add(wire < Shape.LITERAL ? Shape.inputOf(wire) : -1);
            }
        }
        return sources;
    }

    private int spared() {
        int call = Prices.JUMP + (model.self == null ? 0 : Prices.LOCAL) + Prices.LOCAL * model.inputs.size();
        for (int i = differing.nextSetBit(0); i >= 0; i = differing.nextSetBit(i + 1)) {
            call += Prices.of(model.literals.get(i).constant());
        }
        return shapes.size() * (model.bytes - call);
    }

    /** Of code. */
    int bytesSaved() {
        return spared() - model.bytes - 1;
    }

    /** In the class file, and once that is deflated. */
    boolean pays() {
        String descriptor = Descriptors.method(parameters, model.resultType());
        int method = Prices.METHOD + REFERENCES + origin().name().length() + descriptor.length();
        int lines = LINE_ENTRY * linesMerged();
        return bytesSaved() > 0
                && bytesSaved() + lines > method
                && ZIPPED_REPEAT * bytesSaved() + ZIPPED_LINE * lines > ZIPPED_METHOD * method;
    }

    private int linesMerged() {
        int merged = 0;
        for (Shape shape : shapes.values()) {
            for (int i = 1; i < shape.insts.size(); i++) {
                merged += shape.insts.get(i).line() != shape.insts.get(i - 1).line() ? 1 : 0;
            }
        }
        return merged;
    }

    private Function origin() {
        return model.insts.getFirst().block().function();
    }

    Function makeHelper(Helpers helpers) {
        Function helper =
                helpers.declare(origin(), model.self == null, Descriptors.method(parameters, model.resultType()));
        Block entry = helper.entry();
        List<Param> params = entry.params()
                .subList(model.self == null ? 0 : 1, entry.params().size());
        for (int i = 0; i < params.size(); i++) {
            params.get(i).setVariable(isKeptByCallers(i) ? new Variable(i, null, "", null, true) : null);
        }
        List<Integer> sources = sources();
        List<Inst> copies = new ArrayList<>();
        int operand = 0;
        for (Inst inst : model.insts) {
            Value[] operands = inst.operands();
            for (int i = 0; i < operands.length; i++, operand++) {
                int wire = model.wiring.get(operand);
                int source = sources.get(operand);
                if (wire >= 0 || wire == Shape.SELF) {
                    operands[i] = wire >= 0 ? copies.get(wire) : entry.params().getFirst();
                } else if (source >= 0) {
                    operands[i] = params.get(source);
                }
            }
            copies.add(entry.append(inst.copy(operands).atLine(line(shapes.values()))));
        }
        int result = model.resultIndex();
        entry.append(
                new Inst(Op.RETURN, Type.VOID, null, result < 0 ? new Value[0] : new Value[] {copies.get(result)}));
        helper.owner().add(helper);
        return helper;
    }

    /** If not, the helper has to let go of the argument after its last use. */
    private boolean isKeptByCallers(int index) {
        for (Shape shape : shapes.values()) {
            Value argument = arguments(shape).get(index);
            if (!(argument instanceof Literal)
                    && (argument.variable() == null || argument.variable().isReassigned())) {
                return false;
            }
        }
        return true;
    }

    private static int line(Collection<Shape> shapes) {
        for (Shape shape : shapes) {
            for (Inst inst : shape.insts) {
                if (inst.line() != Inst.NO_LINE) {
                    return inst.line();
                }
            }
        }
        return Inst.NO_LINE;
    }

    void replace(Run run, Function helper) {
        // An earlier run's result may be this one's input, and has then been replaced.
        Shape shape = Objects.requireNonNull(run.shape());
        List<Value> arguments = arguments(shape);
        if (shape.self != null) {
            arguments.add(0, shape.self);
        }
        Op op = shape.self == null ? Op.INVOKE_STATIC : Op.INVOKE_SPECIAL;
        Inst call = new Inst(op, shape.resultType(), helper.owner().memberOf(helper), arguments.toArray(new Value[0]));
        call.atLine(line(List.of(shape))).moveBefore(shape.insts.getFirst());
        if (shape.resultIndex() >= 0) {
            Inst result = shape.insts.get(shape.resultIndex());
            call.nameLike(result);
            result.replaceUsesWith(call);
        }
        for (int i = shape.insts.size() - 1; i >= 0; i--) {
            shape.insts.get(i).remove();
        }
    }
}
