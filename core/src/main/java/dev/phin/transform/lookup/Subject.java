package dev.phin.transform.lookup;

import dev.phin.analysis.Dominators;
import dev.phin.ir.Access;
import dev.phin.ir.Block;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.transform.Builder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The int that the cases of a switch test first: in a lexer, the current character. They may have it as a value, or
 * read it from a field of their class.
 *
 * @param value what the switch has of it, or null if the cases only read the field
 * @param read a read of the field, or null if no case makes one
 */
record Subject(@Nullable Value value, @Nullable Inst read) {
    private static final int DEPTH = 6;

    /** The one that most cases test, if any does. */
    static @Nullable Subject of(Block block, Dominators dominators) {
        Map<Object, List<Value>> tested = new LinkedHashMap<>();
        for (Edge edge : block.edges()) {
            Inst test = edge.target().terminator();
            Value source = test.op() == Op.IF ? sourceOf(test, DEPTH) : null;
            if (source != null && source != block.terminator().operand(0)) {
                Object key = isFieldRead(source) ? ((Inst) source).member() : source;
                tested.computeIfAbsent(key, _ -> new ArrayList<>()).add(source);
            }
        }
        Value value = null;
        Inst read = null;
        for (Value source : tested.values().stream()
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of())) {
            if (dominators.isAvailable(source, block)) {
                value = value == null ? source : value;
            } else if (isFieldRead(source)) {
                read = (Inst) source;
            }
        }
        return value == null && read == null ? null : new Subject(value, read);
    }

    /** The one int that an instruction's operands come from by arithmetic. */
    private static @Nullable Value sourceOf(Inst inst, int depth) {
        for (Value operand : inst.operands()) {
            if (operand instanceof Inst step && step.op().isArithmetic() && depth > 0) {
                return sourceOf(step, depth - 1);
            } else if (!(operand instanceof Literal)) {
                return operand.type().equals(Type.INT) ? operand : null;
            }
        }
        return null;
    }

    /** Does it read a field of {@code this} or of its class, in such a way that one read more or less cannot show? */
    private static boolean isFieldRead(Value value) {
        if (!(value instanceof Inst inst) || (inst.op() != Op.GET_FIELD && inst.op() != Op.GET_STATIC)) {
            return false;
        }
        Function function = inst.block().function();
        ClassUnit.Declaration field = function.owner().declarationOf(inst.member());
        boolean isStatic = inst.op() == Op.GET_STATIC;
        return field != null
                && (field.access() & (Access.STATIC | Access.VOLATILE)) == (isStatic ? Access.STATIC : 0)
                && !field.annotated()
                && !function.owner().isAnnotated()
                && (isStatic ? function.isStatic() : inst.operand(0) instanceof Param param && param.isReceiver());
    }

    boolean isReadBy(Inst inst) {
        return read != null && read.member().equals(inst.payload()) && isFieldRead(inst);
    }

    /** Reads the field anew. */
    Inst reread(Builder builder) {
        Inst model = Objects.requireNonNull(read);
        return builder.emit(model.op(), model.type(), model.payload(), model.operands());
    }
}
