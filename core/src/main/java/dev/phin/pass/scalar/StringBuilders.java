package dev.phin.pass.scalar;

import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Cfg;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shortens the use of {@code StringBuilder} and {@code StringBuffer}. Both are final, and {@code append} returns the
 * real receiver. Changes that could alter a builder's capacity are made only where nothing can ask for that.
 */
public final class StringBuilders implements Pass {
    /** The parts of a joined text may stay in the constant pool for other uses, so long ones are left apart. */
    private static final int MAX_JOINED = 48;

    private static final int MAX_CHAIN = 16;

    @Override
    public String name() {
        return "string-builder";
    }

    @Override
    public String description() {
        return "chains appends, joins constant ones and passes the first to the constructor";
    }

    @Override
    public void run(Function function, Context context) {
        int before = context.changeCount(function);
        List<Inst> constructors = new ArrayList<>(0);
        for (Block block : function.blocks()) {
            if (Traces.previous(block) == null) {
                chainAppends(block, constructors, context);
            }
        }
        for (Inst constructor : constructors) {
            List<Inst> appends = appendsIfUnshared(constructor);
            for (Inst append : appends) {
                int gain = absorb(append);
                if (gain > 0) {
                    context.changed(function, gain);
                }
            }
        }
        if (context.changeCount(function) > before) {
            Cfg.removeUnreachable(function);
        }
    }

    /** Lets each call take the result of the append before it, which saves dropping that and loading the builder. */
    private static void chainAppends(Block start, List<Inst> constructors, Context context) {
        Map<Value, Value> builders = null;
        Inst unused = null;
        for (Inst inst = Traces.first(start); inst != null; inst = Traces.next(inst)) {
            if (!isBuilderCall(inst)) {
                continue;
            }
            if (inst.op() == Op.INIT) {
                constructors.add(inst);
                continue;
            }
            builders = builders == null ? new IdentityHashMap<>() : builders;
            Value receiver = inst.operand(0);
            Value builder = builders.getOrDefault(receiver, receiver);
            if (unused != null
                    && builders.get(unused) == builder
                    && isMadeHere(builder)
                    && unused.type().equals(receiver.type())
                    && startsStatement(inst)) {
                inst.setOperand(0, unused);
                context.changed(start.function(), 1 + Costs.push(receiver));
                unused = null;
            }
            if (isAppend(inst)) {
                builders.put(inst, builder);
                unused = inst.isUsed() ? unused : inst;
            }
        }
    }

    /** One from elsewhere may be a mock, whose {@code append} returns null. */
    private static boolean isMadeHere(Value builder) {
        Value source = builder;
        for (int i = 0; i < MAX_CHAIN && source instanceof Inst call && isBuilderCall(call) && isAppend(call); i++) {
            source = call.operand(0);
        }
        return source instanceof Inst made && made.op() == Op.INIT;
    }

    /** If something is pushed ahead of the call's receiver, a value left on the stack is out of reach. */
    private static boolean startsStatement(Inst call) {
        Use only = call.onlyUse();
        return only == null || only.index() == 0 || only.user() instanceof Edge;
    }

    private static boolean isBuilderCall(Inst inst) {
        if (inst.op() != Op.INVOKE_VIRTUAL && inst.op() != Op.INIT) {
            return false;
        }
        String owner = inst.member().owner();
        return owner.equals("java/lang/StringBuilder") || owner.equals("java/lang/StringBuffer");
    }

    private static boolean isAppend(Inst call) {
        return call.member().name().equals("append")
                && call.type().name().equals(call.member().owner());
    }

    /** The appends to a new builder, each after that of its receiver; none if other code could get at the builder. */
    private static List<Inst> appendsIfUnshared(Inst constructor) {
        List<Inst> aliases = new ArrayList<>(List.of(constructor));
        for (int i = 0; i < aliases.size(); i++) {
            for (Use use = aliases.get(i).firstUse(); use != null; use = use.next()) {
                if (use.isRelease()) {
                    continue;
                }
                if (!(use.user() instanceof Inst call) || use.index() != 0 || !isBuilderCall(call)) {
                    return List.of();
                }
                if (isAppend(call)) {
                    aliases.add(call);
                } else if (call.member().name().equals("capacity")
                        || !(call.type().isPrimitive()
                                || call.type().isVoid()
                                || call.type().equals(Type.STRING))) {
                    return List.of();
                }
            }
        }
        return aliases.subList(1, aliases.size());
    }

    /** Moves a constant append into the call just before it. */
    private static int absorb(Inst append) {
        String text = textOf(append);
        if (text == null || append.annotations() != null) {
            return 0;
        }
        Inst previous = (Inst) append.operand(0);
        int gain = Prices.withOperands(append);
        Inst result = previous;
        if (!text.isEmpty()) {
            String first = previous.op() == Op.INIT && previous.operandCount() == 1 ? "" : textOf(previous);
            if (first == null
                    || Traces.previous(append) != previous
                    || previous.annotations() != null
                    || (!first.isEmpty() && first.length() + text.length() > MAX_JOINED)
                    || (first.isEmpty() && append.operand(1).type().isPrimitive())) {
                return 0;
            }
            gain = first.isEmpty() ? Prices.of(append) : gain;
            result = withText(previous, first + text);
        }
        append.replaceWith(result);
        return gain;
    }

    private static Inst withText(Inst call, String text) {
        Member old = call.member();
        String result = call.op() == Op.INIT ? "V" : call.type().descriptor();
        Member member = new Member(old.owner(), old.name(), "(Ljava/lang/String;)" + result, false);
        Literal literal = new Literal(new Constant.Text(text));
        return Edits.replace(call, new Inst(call.op(), call.type(), member, call.operand(0), literal));
    }

    /** The constant that an append or a constructor adds, if it is a string or a character. */
    private static @Nullable String textOf(Inst call) {
        if (call.operandCount() != 2 || !(call.operand(1) instanceof Literal literal)) {
            return null;
        }
        if (call.member().descriptor().startsWith("(C)")) {
            return literal.asInt() == (char) literal.asInt() ? String.valueOf((char) literal.asInt()) : null;
        }
        return literal.constant() instanceof Constant.Text text ? text.value() : null;
    }
}
