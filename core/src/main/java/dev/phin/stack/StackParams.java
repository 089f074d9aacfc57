package dev.phin.stack;

import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Picks the phis that are cheaper to pass on the operand stack than in a slot. */
final class StackParams {
    // Prices are in half bytes, since a load or store takes one byte or two.
    private static final int BYTE = 2;
    private static final int ACCESS = 3;
    private static final int LOOKAHEAD = 32;

    /** A variable that is used after more instructions than this is unlikely to be found on top of the stack. */
    private static final int PROMPT = 2;

    private StackParams() {}

    /** Returns whether it added chunks, which it does on branches that have to push. */
    static boolean choose(Method method) {
        boolean added = false;
        for (Chunk chunk : method.chunks) {
            if (chunk.isLanding
                    || chunk.incoming.isEmpty()
                    || chunk.incoming.getFirst().arguments.length == 0
                    || chunk.isLoopHeader()) {
                continue;
            }
            List<Param> chosen = new ArrayList<>();
            for (Param param : chunk.block.params()) {
                boolean isShown = method.staysReadable() && param.variable() != null;
                if (param.isUsed() && !isShown && pays(param, chunk)) {
                    insertInOrderOfUse(chosen, param, chunk);
                }
            }
            if (!chosen.isEmpty()) {
                chunk.stackParams = chosen;
                added |= passArguments(chunk);
            }
        }
        return added;
    }

    private static boolean pays(Param param, Chunk chunk) {
        int user = userIndex(param, chunk);
        boolean consumed = param.variable() == null || (param.onlyUse() != null && user >= 0 && user <= PROMPT);
        int onStack = consumed ? 0 : ACCESS;
        int inSlot = consumed ? ACCESS : 0;
        boolean firstBranch = true;
        Value previous = null;
        for (Link link : chunk.incoming) {
            Value argument = link.arguments[param.index()];
            if (link.isCritical() && argument.variable() != null && argument.variable() == param.variable()) {
                return false; // on this branch the variable is already in its slot
            }
            if (argument == previous && link.isCritical()) {
                continue; // the branches of one condition share their code
            }
            // The first branch can push or store ahead of its test. Any other needs a jump of its own.
            int detour = !link.isCritical() ? 0 : firstBranch ? BYTE : BYTE * Prices.JUMP;
            int copy = ACCESS + (detour > BYTE ? detour : 0);
            if (argument instanceof Literal literal) {
                int push = BYTE * Prices.of(literal.constant());
                onStack += push + detour;
                inSlot += argument == previous ? 0 : push + copy;
            } else if (!link.isCritical() && isMadeFor(argument, link.from)) {
                inSlot += ACCESS;
            } else {
                onStack += ACCESS + detour;
                inSlot += canShareSlot(argument, param) ? 0 : ACCESS + copy;
            }
            firstBranch &= !link.isCritical();
            previous = link.isCritical() ? argument : previous;
        }
        return onStack < inSlot || (onStack == inSlot && param.variable() == null);
    }

    private static boolean isMadeFor(Value argument, Chunk from) {
        if (argument.onlyUse() == null) {
            return false;
        }
        return argument instanceof Inst inst
                ? !isIncrement(inst) && from.body.lastIndexOf(inst) >= 0
                : argument.block() == from.block && from.stackParams.contains(argument);
    }

    private static boolean isIncrement(Inst inst) {
        return (inst.op() == Op.ADD || inst.op() == Op.SUB)
                && inst.operand(1) instanceof Literal literal
                && literal.isInt()
                && inst.variable() != null
                && inst.variable() == inst.operand(0).variable();
    }

    private static boolean canShareSlot(Value argument, Param param) {
        Variable variable = argument.variable();
        return (variable != null && variable == param.variable())
                || (argument.onlyUse() != null && (variable == null || !variable.isParameter()));
    }

    /** What is used later has to lie lower. */
    private static void insertInOrderOfUse(List<Param> chosen, Param param, Chunk chunk) {
        int at = chosen.size();
        while (at > 0 && height(chosen.get(at - 1), chunk) > height(param, chunk)) {
            at--;
        }
        chosen.add(at, param);
    }

    private static int height(Param param, Chunk chunk) {
        Use use = param.onlyUse();
        int user = userIndex(param, chunk);
        return use == null || user < 0 ? 0 : (LOOKAHEAD + 1 - user) * 256 + use.index();
    }

    /** Where near the start of the chunk it is first used, or -1. */
    private static int userIndex(Param param, Chunk chunk) {
        int limit = Math.min(LOOKAHEAD, chunk.body.size());
        for (int i = 0; i < limit; i++) {
            Inst inst = chunk.body.get(i);
            for (int k = 0; k < inst.operandCount(); k++) {
                if (inst.operand(k) == param && inst.op() != Op.RELEASE) {
                    return i;
                }
            }
        }
        return Arrays.asList(chunk.exitOperands).contains(param) ? limit : -1;
    }

    private static boolean passArguments(Chunk chunk) {
        Map<List<Object>, Chunk> pushers = new HashMap<>();
        for (Link link : chunk.incoming) {
            Value[] pushed = new Value[chunk.stackParams.size()];
            for (int i = 0; i < pushed.length; i++) {
                pushed[i] = link.arguments[chunk.stackParams.get(i).index()];
            }
            if (!link.isCritical()) {
                link.from.exitOperands = pushed;
                continue;
            }
            List<Object> key = new ArrayList<>();
            for (Value argument : link.arguments) {
                key.add(argument instanceof Literal literal ? literal.constant() : argument);
            }
            key.add(link.line);
            Chunk pusher = pushers.get(key);
            if (pusher == null) {
                pusher = Chunk.onLink(link);
                pusher.exitOperands = pushed;
                pushers.put(key, pusher);
            } else {
                pusher.admit(link);
            }
        }
        return !pushers.isEmpty();
    }
}
