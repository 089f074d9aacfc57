package dev.phin.transform.extract;

import dev.phin.ir.Answer;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Demands;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a value keeps its type on the way into or out of a helper.
 *
 * <p>Reflection loads every class in a descriptor, so a descriptor names only what is surely there. Anything else
 * travels as an {@code Object} and is cast back if that cannot fail, or stays an {@code Object} if no use minds.
 */
final class TypeLegalizer {
    /** What an {@code Object} needs before it can stand for the value. */
    enum Return {
        NOTHING,
        CAST,
        IMPOSSIBLE
    }

    private static final int MAX_SOURCES = 64;
    private static final int MAX_CODE = 65_535;

    private final ClassUnit owner;
    private final Hierarchy hierarchy;
    /** A method that no class file could hold has no behaviour to keep, so its types are taken at their word. */
    private final boolean trusting;

    TypeLegalizer(Function function) {
        owner = function.owner();
        trusting = isUnwritable(function);
        hierarchy = owner.hierarchy();
    }

    /** Does it come from a generator, and could no class file hold it? */
    static boolean isUnwritable(Function function) {
        return Objects.requireNonNullElse(function.origin(), function).inputSize() > MAX_CODE;
    }

    /** The type by which a descriptor takes it. */
    Type declared(Type type) {
        return type.kind() != Type.Kind.REFERENCE || canName(type) ? type : Type.OBJECT;
    }

    boolean canPass(Value value) {
        Type type = value.type();
        return !type.isUninitialized() && (declared(type).equals(type) || fromObject(value) != Return.IMPOSSIBLE);
    }

    Return fromObject(Value value) {
        Type type = value.type();
        if (type.equals(Type.OBJECT)) {
            return Return.NOTHING;
        }
        if (canCast(type) || wasChecked(value)) {
            return Return.CAST;
        }
        // Another helper may take it by its own type.
        boolean passesOn = !canName(type) || Type.OBJECT.verifiesAs(type, hierarchy);
        return passesOn && Demands.areMetBy(value, Type.OBJECT) ? Return.NOTHING : Return.IMPOSSIBLE;
    }

    /** For a value that is only handed to a parameter or a return of this type. The parameter may be null. */
    Return fromObject(Type type, @Nullable Value target) {
        if (type.equals(Type.OBJECT)) {
            return Return.NOTHING;
        }
        if (canCast(type) || (target != null && wasChecked(target))) {
            return Return.CAST;
        }
        return Type.OBJECT.verifiesAs(type, hierarchy) ? Return.NOTHING : Return.IMPOSSIBLE;
    }

    private boolean canName(Type type) {
        String name = className(type);
        return name == null
                || trusting
                || name.equals(owner.name())
                || hierarchy.isPresent(name)
                || owner.isInSignatures(name);
    }

    /** The verifier takes any object for an interface, so a cast to one could fail. */
    private boolean canCast(Type type) {
        String name = className(type);
        return name == null
                || (trusting && hierarchy.isAccessible(name) != Answer.NO)
                || (name.equals(owner.name()) && !owner.isInterface())
                || hierarchy.isSafeToCastTo(name);
    }

    /** Has this very class already proved the type, on every path? */
    private static boolean wasChecked(Value value) {
        List<Value> sources = new ArrayList<>(List.of(value));
        for (int i = 0; i < sources.size(); i++) {
            Value source = sources.get(i);
            if (source instanceof Param param && !param.block().isEntry() && sources.size() < MAX_SOURCES) {
                for (Edge edge : param.block().predecessors()) {
                    Value argument = edge.argument(param.index());
                    if (argument.type().kind() != Type.Kind.NULL && !sources.contains(argument)) {
                        sources.add(argument);
                    }
                }
            } else if (!(source instanceof Inst inst && inst.type().equals(value.type()) && provesItsType(inst))) {
                return false;
            }
        }
        return true;
    }

    private static boolean provesItsType(Inst inst) {
        if (inst.op() == Op.CAUGHT) {
            for (Edge edge : inst.block().predecessors()) {
                if (!inst.type().name().equals(Objects.requireNonNullElse(edge.catchType(), Type.THROWABLE.name()))) {
                    return false;
                }
            }
            return true;
        }
        return inst.op() == Op.CHECK_CAST || inst.op() == Op.INIT || inst.op() == Op.NEW_ARRAY;
    }

    /** The class that must be loaded for the type, if any. */
    private static @Nullable String className(Type type) {
        Type element = type.innermost();
        return element.kind() == Type.Kind.REFERENCE ? element.name() : null;
    }
}
