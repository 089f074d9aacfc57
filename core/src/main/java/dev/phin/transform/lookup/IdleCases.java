package dev.phin.transform.lookup;

import dev.phin.analysis.Dominators;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Payload;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.transform.Folder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the values of a {@link Subject} for which a case of a switch does nothing but go the default's way. */
final class IdleCases {
    /** The subject's values from 0 up to this are tried: ASCII. */
    static final int VALUES = 128;

    private static final int LONGEST_PATH = 64;
    private static final int DEEPEST_VALUE = 8;

    /** What an expression comes to for each value of the subject. Equal expressions share one. */
    private static final class Column {
        final Literal[] results = new Literal[VALUES];
    }

    private record Expression(Op op, Type type, @Nullable Payload payload, Column first, Column last) {}

    private final Block block;
    private final Subject subject;
    private final Dominators dominators;
    private final Column identity = new Column();
    private final Map<Constant, Column> constants = new HashMap<>();
    private final Map<Expression, Optional<Column>> expressions = new HashMap<>();
    private final Map<Expression, BitSet> tests = new HashMap<>();

    IdleCases(Block block, Subject subject, Dominators dominators) {
        this.block = block;
        this.subject = subject;
        this.dominators = dominators;
        Arrays.setAll(identity.results, Literal::of);
    }

    /** The values for which this edge of the switch is idle. */
    BitSet of(Edge edge) {
        BitSet all = new BitSet();
        all.set(0, VALUES);
        BitSet idle = new BitSet();
        follow(edge, all, Map.of(), idle, LONGEST_PATH);
        return idle;
    }

    /** Each value takes one path, so no more paths are followed than there are values. */
    private void follow(Edge edge, BitSet values, Map<Value, Value> merged, BitSet idle, int steps) {
        if (values.isEmpty()) {
            return;
        }
        Block target = edge.target();
        Value[] arguments = edge.arguments();
        Arrays.setAll(arguments, i -> merged.getOrDefault(arguments[i], arguments[i]));
        if (target == block.edge(0).target()) {
            if (IntStream.range(0, arguments.length)
                    .allMatch(i -> arguments[i].sameAs(block.edge(0).argument(i)))) {
                idle.or(values);
            }
            return;
        }
        if (steps == 0 || target == block || !dominators.dominates(block, target) || !doesNothing(target)) {
            return;
        }
        Map<Value, Value> known = new HashMap<>(merged);
        target.params().forEach(param -> known.put(param, arguments[param.index()]));
        Inst last = target.terminator();
        BitSet holds = last.op() == Op.GOTO ? values : last.op() == Op.IF ? test(last) : null;
        for (int i = 0; holds != null && i < target.edges().size(); i++) {
            BitSet taking = (BitSet) values.clone();
            if (i == 0) {
                taking.and(holds);
            } else {
                taking.andNot(holds);
            }
            follow(target.edge(i), taking, known, idle, steps - 1);
        }
    }

    private boolean doesNothing(Block target) {
        for (Inst inst = target.first(); inst != null && !inst.op().isTerminator(); inst = inst.next()) {
            if (Effects.of(inst) != Effects.NONE && !subject.isReadBy(inst)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable BitSet test(Inst branch) {
        Expression test = expression(branch, DEEPEST_VALUE);
        if (test == null || !branch.operand(0).type().equals(Type.INT)) {
            return null;
        }
        return tests.computeIfAbsent(test, _ -> {
            BitSet holds = new BitSet();
            for (int i = 0; i < VALUES; i++) {
                holds.set(i, Folder.edgeTaken(branch, test.first.results[i], test.last.results[i]) == 0);
            }
            return holds;
        });
    }

    private @Nullable Expression expression(Inst inst, int depth) {
        Column first = column(inst.operand(0), depth - 1);
        Column last = inst.operandCount() == 1 || first == null ? first : column(inst.operand(1), depth - 1);
        return first == null || last == null
                ? null
                : new Expression(inst.op(), inst.type(), inst.payload(), first, last);
    }

    private @Nullable Column column(Value value, int depth) {
        if (value instanceof Literal literal) {
            return constants.computeIfAbsent(literal.constant(), _ -> {
                Column column = new Column();
                Arrays.fill(column.results, literal);
                return column;
            });
        }
        if (value == subject.value()) {
            return identity;
        }
        if (!(value instanceof Inst inst) || depth == 0) {
            return null;
        }
        if (subject.isReadBy(inst)) {
            // What was read ahead of the switch may be an older value.
            return dominators.isAvailable(inst, block) ? null : identity;
        }
        Expression expression = inst.op().isArithmetic() ? expression(inst, depth) : null;
        return expression == null
                ? null
                : expressions
                        .computeIfAbsent(expression, _ -> fold(inst, expression))
                        .orElse(null);
    }

    private static Optional<Column> fold(Inst inst, Expression expression) {
        Column column = new Column();
        for (int i = 0; i < VALUES; i++) {
            Literal result = Folder.fold(inst, expression.first.results[i], expression.last.results[i]);
            if (result == null) {
                return Optional.empty();
            }
            column.results[i] = result;
        }
        return Optional.of(column);
    }
}
