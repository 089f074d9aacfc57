package dev.phin.pass.gvn;

import dev.phin.ir.Answer;
import dev.phin.ir.Block;
import dev.phin.ir.Condition;
import dev.phin.ir.Demands;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.stack.Prices;
import dev.phin.transform.Cfg;
import dev.phin.transform.Edits;
import org.jspecify.annotations.Nullable;

/** Folds the branches and casts that a dominating test, cast or dereference of the same value has decided. */
final class Guards {
    /** How many facts about one value are looked at. */
    private static final int MAX_FACTS = 16;

    /** From a block on, the value stands in a relation to another, or with a class name is an instance of that. */
    private record Fact(
            Block from,
            Condition condition,
            Value other,
            @Nullable String instanceOf,
            @Nullable Fact older) {}

    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;

    private final Function function;
    private final Gvn.Reach reach;
    private final Context context;
    private final Hierarchy hierarchy;
    private final @Nullable Fact[] facts;
    private final Literal nothing = Literal.ofNull();

    Guards(Function function, Gvn.Reach reach, Context context) {
        this.function = function;
        this.reach = reach;
        this.context = context;
        hierarchy = function.owner().hierarchy();
        facts = new Fact[function.valueLimit()];
    }

    void run() {
        for (Block block : reach.order()) {
            for (Inst inst = block.first(), next; inst != null; inst = next) {
                next = inst.next();
                Op op = inst.op();
                if (op == Op.CHECK_CAST) {
                    visitCast(inst);
                } else if (op == Op.IF) {
                    visitBranch(inst);
                } else if (op.hasReceiver() || op == Op.ARRAY_LENGTH || op == Op.ARRAY_LOAD || op == Op.ARRAY_STORE) {
                    learn(Gvn.Reach.after(inst), inst.operand(0), Condition.NE, nothing, null);
                }
            }
        }
    }

    private void visitCast(Inst cast) {
        Value value = cast.operand(0);
        if (cast.annotations() == null
                && succeeds(cast)
                && !Edits.feedsMonitor(cast)
                && Demands.areMetBy(cast, value.type())) {
            cast.replaceWith(value);
            context.changed(function, Prices.of(cast));
        } else {
            // Null passes every cast, so this says nothing about that.
            learn(Gvn.Reach.after(cast), value, Condition.EQ, value, cast.className());
        }
    }

    private boolean succeeds(Inst cast) {
        String target = cast.className();
        if (target.equals(Type.OBJECT.name()) || cast.operand(0).isNull()) {
            return true;
        }
        for (Value value = cast.operand(0); value != null; value = castOperand(value)) {
            if (value.type().equals(Type.OBJECT)) {
                break;
            }
            boolean wasChecked = castOperand(value) != null;
            if ((wasChecked || isExact(value.type())) && implies(value.type().name(), wasChecked, target)) {
                return true;
            }
        }
        Fact fact = factsOf(cast.operand(0));
        for (int i = 0; fact != null && i < MAX_FACTS; i++, fact = fact.older()) {
            if (fact.instanceOf() != null
                    && implies(fact.instanceOf(), true, target)
                    && reach.covers(fact.from(), cast.block())) {
                return true;
            }
        }
        return false;
    }

    /** An instance of a subclass shows that the target is there. It must also be accessible, unless it was resolved. */
    private boolean implies(String known, boolean isResolved, String target) {
        return (isResolved && known.equals(target))
                || (hierarchy.isSubtype(known, target) == Answer.YES && hierarchy.isAccessible(target) == Answer.YES);
    }

    /** The verifier lets anything pass as an interface, and any array of references as an array of interfaces. */
    private boolean isExact(Type type) {
        Type element = type.innermost();
        return element.isPrimitive()
                || (element.name().equals(function.owner().name())
                        && !function.owner().isInterface())
                || (element.kind() == Type.Kind.REFERENCE && hierarchy.isInterface(element.name()) == Answer.NO);
    }

    private void visitBranch(Inst branch) {
        Block block = branch.block();
        Value left = branch.operand(0);
        Value right = branch.operand(1);
        Condition condition = branch.condition();
        int possible = outcomes(left, right, block);
        int holding = outcomes(condition);
        if (possible != 0 && ((possible & holding) == 0 || (possible & ~holding) == 0)) {
            context.changed(function, Prices.withOperands(branch));
            Cfg.keepOnly(block.edge((possible & holding) == 0 ? 1 : 0));
            return;
        }
        for (int i = 0; i < 2; i++) {
            Block from = Gvn.Reach.after(block.edge(i));
            Condition known = i == 0 ? condition : condition.negate();
            learn(from, left, known, right, null);
            learn(from, right, known.mirror(), left, null);
            if (known == Condition.NE
                    && right instanceof Literal zero
                    && zero.isZero()
                    && left instanceof Inst test
                    && test.op() == Op.INSTANCE_OF) {
                learn(from, test.operand(0), Condition.NE, nothing, test.className());
            }
        }
    }

    /** How the left value may compare with the right one here. */
    private int outcomes(Value left, Value right, Block block) {
        if (right.isNull() && uncast(left).isNonNull()) {
            return LESS | GREATER;
        }
        int possible = LESS | EQUAL | GREATER;
        Fact fact = factsOf(left);
        for (int i = 0; fact != null && i < MAX_FACTS; i++, fact = fact.older()) {
            int implied = implied(fact, right);
            if ((possible & ~implied) != 0 && reach.covers(fact.from(), block)) {
                possible &= implied;
            }
        }
        return possible;
    }

    private static int implied(Fact fact, Value right) {
        int known = outcomes(fact.condition());
        if (fact.other().sameAs(right)) {
            return known;
        }
        if (fact.other() instanceof Literal bound && bound.isInt() && right instanceof Literal constant) {
            if (bound.asInt() < constant.asInt() && (known & GREATER) == 0) {
                return LESS;
            }
            if (bound.asInt() > constant.asInt() && (known & LESS) == 0) {
                return GREATER;
            }
        }
        return LESS | EQUAL | GREATER;
    }

    private static int outcomes(Condition condition) {
        return (condition.test(0, 1) ? LESS : 0)
                | (condition.test(0, 0) ? EQUAL : 0)
                | (condition.test(1, 0) ? GREATER : 0);
    }

    private void learn(
            @Nullable Block from, Value value, Condition condition, Value other, @Nullable String instanceOf) {
        Value subject = uncast(value);
        boolean mayBeAskedAgain = subject.useCount() > 1 || value.useCount() > 1;
        if (from == null || !mayBeAskedAgain || (instanceOf == null && other == nothing && subject.isNonNull())) {
            return;
        }
        Fact last = facts[subject.id()];
        boolean isNew = last == null
                || last.from() != from
                || last.condition() != condition
                || last.other() != other
                || instanceOf != null;
        if (isNew) {
            facts[subject.id()] = new Fact(from, condition, other, instanceOf, last);
        }
    }

    private @Nullable Fact factsOf(Value value) {
        Value subject = uncast(value);
        return subject instanceof Literal ? null : facts[subject.id()];
    }

    private static Value uncast(Value value) {
        Value at = value;
        while (at instanceof Inst cast && cast.op() == Op.CHECK_CAST && !(cast.operand(0) instanceof Literal)) {
            at = cast.operand(0);
        }
        return at;
    }

    private static @Nullable Value castOperand(Value value) {
        return value instanceof Inst inst && inst.op() == Op.CHECK_CAST ? inst.operand(0) : null;
    }
}
