package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import dev.phin.stack.Prices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Picks the phis that are cheaper to pass on the operand stack than in a slot. */
public final class StackParams {
    // Prices are in half bytes, since a load or store takes one byte or two.
    private static final int BYTE = 2;
    private static final int ACCESS = 3;
    private static final int LOOKAHEAD = 32;

    /** A variable that is used after more instructions than this is unlikely to be found on top of the stack. */
    private static final int PROMPT = 2;

    private StackParams() {}

    /** Returns whether it added blocks, which it does on branches that have to push. */
    public static boolean choose(MachineFunction function) {
        boolean added = false;
        for (MachineBlock block : function.blocks) {
            if (block.isLanding
                    || block.incoming.isEmpty()
                    || block.incoming.getFirst().arguments.length == 0
                    || block.isLoopHeader()) {
                continue;
            }
            List<Param> chosen = new ArrayList<>();
            for (Param param : block.irBlock.params()) {
                boolean isShown = function.staysReadable() && param.variable() != null;
                if (param.isUsed() && !isShown && pays(param, block)) {
                    insertInOrderOfUse(chosen, param, block);
                }
            }
            if (!chosen.isEmpty()) {
                block.stackParams = chosen;
                added |= passArguments(block);
            }
        }
        return added;
    }

    private static boolean pays(Param param, MachineBlock block) {
        int user = userIndex(param, block);
        boolean consumed = param.variable() == null || (param.onlyUse() != null && user >= 0 && user <= PROMPT);
        int onStack = consumed ? 0 : ACCESS;
        int inSlot = consumed ? ACCESS : 0;
        boolean firstBranch = true;
        Value previous = null;
        for (MachineEdge edge : block.incoming) {
            Value argument = edge.arguments[param.index()];
            if (edge.isCritical() && argument.variable() != null && argument.variable() == param.variable()) {
                return false; // on this branch the variable is already in its slot
            }
            if (argument == previous && edge.isCritical()) {
                continue; // the branches of one condition share their code
            }
            // The first branch can push or store ahead of its test. Any other needs a jump of its own.
            int detour = !edge.isCritical() ? 0 : firstBranch ? BYTE : BYTE * Prices.JUMP;
            int copy = ACCESS + (detour > BYTE ? detour : 0);
            if (argument instanceof Literal literal) {
                int push = BYTE * Prices.of(literal.constant());
                onStack += push + detour;
                inSlot += argument == previous ? 0 : push + copy;
            } else if (!edge.isCritical() && isMadeFor(argument, edge.from)) {
                inSlot += ACCESS;
            } else {
                onStack += ACCESS + detour;
                inSlot += canShareSlot(argument, param) ? 0 : ACCESS + copy;
            }
            firstBranch &= !edge.isCritical();
            previous = edge.isCritical() ? argument : previous;
        }
        return onStack < inSlot || (onStack == inSlot && param.variable() == null);
    }

    private static boolean isMadeFor(Value argument, MachineBlock from) {
        if (argument.onlyUse() == null) {
            return false;
        }
        return argument instanceof Inst inst
                ? !isIncrement(inst) && from.body.lastIndexOf(inst) >= 0
                : argument.block() == from.irBlock && from.stackParams.contains(argument);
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
    private static void insertInOrderOfUse(List<Param> chosen, Param param, MachineBlock block) {
        int at = chosen.size();
        while (at > 0 && height(chosen.get(at - 1), block) > height(param, block)) {
            at--;
        }
        chosen.add(at, param);
    }

    private static int height(Param param, MachineBlock block) {
        Use use = param.onlyUse();
        int user = userIndex(param, block);
        return use == null || user < 0 ? 0 : (LOOKAHEAD + 1 - user) * 256 + use.index();
    }

    /** Where near the start of the block it is first used, or -1. */
    private static int userIndex(Param param, MachineBlock block) {
        int limit = Math.min(LOOKAHEAD, block.body.size());
        for (int i = 0; i < limit; i++) {
            Inst inst = block.body.get(i);
            for (int k = 0; k < inst.operandCount(); k++) {
                if (inst.operand(k) == param && inst.op() != Op.RELEASE) {
                    return i;
                }
            }
        }
        return Arrays.asList(block.exitOperands).contains(param) ? limit : -1;
    }

    private static boolean passArguments(MachineBlock block) {
        Map<List<Object>, MachineBlock> pushers = new HashMap<>();
        for (MachineEdge edge : block.incoming) {
            Value[] pushed = new Value[block.stackParams.size()];
            for (int i = 0; i < pushed.length; i++) {
                pushed[i] = edge.arguments[block.stackParams.get(i).index()];
            }
            if (!edge.isCritical()) {
                edge.from.exitOperands = pushed;
                continue;
            }
            List<Object> key = new ArrayList<>();
            for (Value argument : edge.arguments) {
                key.add(argument instanceof Literal literal ? literal.constant() : argument);
            }
            key.add(edge.line);
            MachineBlock pusher = pushers.get(key);
            if (pusher == null) {
                pusher = MachineBlock.onEdge(edge);
                pusher.exitOperands = pushed;
                pushers.put(key, pusher);
            } else {
                pusher.admit(edge);
            }
        }
        return !pushers.isEmpty();
    }
}
