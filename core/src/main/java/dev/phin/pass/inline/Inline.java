package dev.phin.pass.inline;

import dev.phin.analysis.Range;
import dev.phin.analysis.StackInspection;
import dev.phin.ir.Access;
import dev.phin.ir.Block;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Demands;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Lifetimes;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Cleanup;
import dev.phin.transform.Cloner;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Replaces a call within the class by a copy of the callee, folded for its constant arguments, where that is no longer
 * than the call. The callee itself stays, so only very small or heavily pruned bodies pay.
 */
public final class Inline implements Pass {
    /** Inlining a call moves the rest of its block, so long blocks are cut first. */
    private static final int CALLS_PER_CUT = 128;

    /** Instructions that are looked at, folded ones included, before a call is given up on. */
    private static final int MAX_STEPS = 64;

    private static final int MAX_UNPRUNED = 16;

    @Override
    public String name() {
        return "inline";
    }

    @Override
    public String description() {
        return "replaces calls of private and synthetic methods by their pruned bodies";
    }

    @Override
    public void run(ClassUnit unit, Context context) {
        Map<Member, Function> callees = calleesOf(unit);
        if (!callees.isEmpty()) {
            context.forEachFunction(this, function -> inlineInto(function, callees, context));
        }
    }

    @Override
    public void run(Function function, Context context) {
        inlineInto(function, calleesOf(function.owner()), context);
    }

    /** May a method with these flags be inlined? */
    public static boolean isCallee(int access) {
        return (access & (Access.PRIVATE | Access.SYNTHETIC)) != 0
                && (access & (Access.PRIVATE | Access.STATIC | Access.FINAL)) != 0
                && (access & Access.SYNCHRONIZED) == 0;
    }

    private static Map<Member, Function> calleesOf(ClassUnit unit) {
        Map<Member, Function> callees = new HashMap<>();
        for (Function function : unit.functions()) {
            if (isCallee(function.access()) && !function.hasMonitors()) {
                callees.put(unit.memberOf(function), function);
            }
        }
        return callees;
    }

    private static void inlineInto(Function function, Map<Member, Function> callees, Context context) {
        List<Inst> calls = new ArrayList<>(0);
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (inst.op().isCall()
                        && inst.op() != Op.INIT
                        && inst.payload() instanceof Member member
                        && callees.containsKey(member)) {
                    calls.add(inst);
                }
            }
        }
        if (calls.isEmpty()) {
            return;
        }
        // While it changes it is no callee, and it stays none if this fails.
        Member self = function.owner().memberOf(function);
        boolean isCallee = callees.remove(self) != null;
        boolean changed = calls.size() > CALLS_PER_CUT;
        for (int i = calls.size() - CALLS_PER_CUT; i > 0; i -= CALLS_PER_CUT) {
            calls.get(i).block().splitBefore(calls.get(i));
        }
        for (Inst call : calls) {
            Function callee = callees.get(call.member());
            if (callee != null && mayBeSmall(call, callee) && isInlinable(call, callee) && fits(call, callee)) {
                int gain = new Site(call, callee, context.policy().forSize()).inlineIfItPays();
                if (gain >= 0) {
                    context.changed(function, gain);
                    changed = true;
                }
            }
        }
        if (changed) {
            Cleanup.afterCuts(function);
        }
        if (isCallee) {
            callees.put(self, function);
        }
    }

    private static boolean isInlinable(Inst call, Function callee) {
        Function caller = call.block().function();
        ClassUnit owner = caller.owner();
        ClassUnit.Declaration declaration = owner.declarationOf(call.member());
        if (declaration == null
                || declaration.annotated()
                || call.annotations() != null
                || (callee.access() & Access.STRICT) != (caller.access() & Access.STRICT)
                || callee.isStatic() != (call.op() == Op.INVOKE_STATIC)) {
            return false;
        }

        return callee.isStatic()
                ? !Effects.mayAwaitInitializer(caller)
                : call.op() != Op.INVOKE_INTERFACE && call.operand(0).isNonNull();
    }

    private static boolean mayBeSmall(Inst call, Function callee) {
        boolean mayBePruned = false;
        for (int i = 0; i < call.operandCount(); i++) {
            mayBePruned |= call.operand(i) instanceof Literal;
        }
        return mayBePruned || callee.inputSize() <= MAX_UNPRUNED;
    }

    /** An array passes as {@code Object} and that as any interface, but the verifier refuses the two steps in one. */
    private static boolean fits(Inst call, Function callee) {
        for (Param param : callee.entry().params()) {
            Type type = call.operand(param.index()).type();
            if (type.isArray() && !Demands.areMetBy(param, type)) {
                return false;
            }
        }
        return true;
    }

    /** The copy of a callee for one call. Its blocks are linked in only once it is known to pay. */
    private static final class Site {
        private final Inst call;
        private final Function callee;
        private final Function caller;
        private final boolean forSize;
        private final Cloner cloner = new Cloner();
        private final IdentityHashMap<Block, Block> copies = new IdentityHashMap<>(4);
        private final List<Block> reached = new ArrayList<>(2);
        private final List<Inst> returns = new ArrayList<>(2);
        private final List<Inst> throwers = new ArrayList<>(0);
        private int budget;
        private int steps;

        Site(Inst call, Function callee, boolean forSize) {
            this.call = call;
            this.callee = callee;
            this.forSize = forSize;
            caller = call.block().function();
        }

        /** Returns the gain; a tie counts, since it may free entries of the constant pool. */
        int inlineIfItPays() {
            budget = Prices.of(call) + (call.isUsed() || call.type().isVoid() ? 0 : 1);
            for (Value argument : call.operands()) {
                budget += Costs.isStacked(argument) ? 0 : Costs.push(argument);
            }
            cloner.enter(callee.entry(), call.operands());
            copyOf(callee.entry());
            boolean legal = true;
            for (int i = 0; legal && i < reached.size(); i++) {
                legal = copyBlock(reached.get(i));
            }
            if (legal && !returns.isEmpty() && payForArguments() >= 0) {
                link();
                return budget;
            }
            for (Block original : reached) {
                caller.removeBlock(copyOf(original));
            }
            return -1;
        }

        private Block copyOf(Block original) {
            Block copy = copies.get(original);
            if (copy == null) {
                copy = caller.addBlockAfter(reached.isEmpty() ? call.block() : copyOf(reached.getLast()));
                copies.put(original, copy);
                reached.add(original);
                for (int i = 0; !original.isEntry() && i < original.params().size(); i++) {
                    Param param = original.params().get(i);
                    cloner.map(param, copy.addParam(param.type()));
                }
            }
            return copy;
        }

        private boolean copyBlock(Block original) {
            Block block = copyOf(original);
            Edge taken = null;
            for (Inst inst = original.first(); inst != null; inst = inst.next()) {
                taken = inst.op().isTerminator() ? cloner.edgeTaken(original) : null;
                if (++steps > MAX_STEPS || !original.catches().isEmpty() || (taken == null && !copy(inst, block))) {
                    return false;
                }
            }
            if (taken != null) {
                block.jump(copyOf(taken.target()), cloner.get(taken.arguments()));
                budget -= taken.target().params().size() * 2 * Prices.LOCAL;
            }
            for (int i = 0; taken == null && i < original.edges().size(); i++) {
                Edge edge = original.edge(i);
                block.addEdge(copyOf(edge.target()), cloner.get(edge.arguments()));
                budget -= edge.argumentCount() * 2 * Prices.LOCAL;
            }
            return budget >= 0;
        }

        private boolean copy(Inst inst, Block block) {
            if (!Cloner.canCopy(inst) || dependsOnItsMethod(inst) || (inst.op().isCall() && holdsAnArgument())) {
                return false;
            }
            Inst copy = cloner.copy(inst, block);
            if (copy == null) {
                return true;
            }
            copy.atLine(call.line()).setVariable(null);
            for (int i = 0; Edits.showsLine(inst) && i < copy.operandCount(); i++) {
                Value operand = copy.operand(i);
                boolean isStacked = !(operand instanceof Literal) && Costs.isStacked(inst.operand(i));
                budget -= isStacked || isStackedArgument(operand) ? 0 : Costs.push(operand);
            }
            if (copy.op() == Op.RETURN) {
                budget -= returns.isEmpty() ? 0 : Prices.JUMP;
                returns.add(copy);
                // Without frames, the verifier would load classes to merge two results.
                boolean loads = returns.size() > 1
                        && call.type().isReference()
                        && !caller.owner().hasFrames();
                return budget >= 0 && !loads && (copy.operandCount() == 0 || isReturnedAsItIs(copy.operand(0)));
            }
            budget -= Prices.of(copy) + (inst.useCount() > 1 ? Prices.LOCAL : 0);
            if (Effects.mayThrow(copy)) {
                throwers.add(copy);
            }
            return budget >= 0 && (forSize || throwers.isEmpty());
        }

        /** Might only the callee's parameter keep an object alive across the calls that it makes? */
        private boolean holdsAnArgument() {
            for (Value argument : call.operands()) {
                if (Lifetimes.needsHold(argument)) {
                    return true;
                }
            }
            return false;
        }

        /** An argument that was computed for the call and has found its one user in the copy. */
        private boolean isStackedArgument(Value value) {
            return value instanceof Inst && value.variable() == null && value.useCount() == 2;
        }

        /** One that the copy does not use must be popped. */
        private int payForArguments() {
            for (Value argument : call.operands()) {
                budget -= Costs.isStacked(argument) ? 1 : 0;
            }
            return budget;
        }

        /** A return narrows ints, and the caller may need the declared type. */
        private boolean isReturnedAsItIs(Value result) {
            return result.type().equals(Type.INT)
                    ? Range.of(result).isWithin(Range.ofDescriptor(callee.descriptor()))
                    : !Edits.feedsMonitor(call) && (!result.type().isArray() || Demands.areMetBy(call, result.type()));
        }

        /** Only initializers may write final fields, by whatever owner they are named; some calls look at the stack. */
        private boolean dependsOnItsMethod(Inst inst) {
            if (inst.op() != Op.PUT_FIELD && inst.op() != Op.PUT_STATIC) {
                return StackInspection.isDoneBy(inst);
            }
            ClassUnit owner = caller.owner();
            Member field = inst.member();
            ClassUnit.Declaration own =
                    owner.declarationOf(new Member(owner.name(), field.name(), field.descriptor(), false));
            return own != null && (own.access() & Access.FINAL) != 0;
        }

        private void link() {
            Block before = call.block();
            Block start = copyOf(callee.entry());
            Block after = caller.addBlockAfter(copyOf(reached.getLast()));
            Block rest = before.splitBefore(call);
            before.edge(0).redirect(start);
            after.jump(rest);
            for (Inst exit : returns) {
                Block block = exit.block();
                Value[] results = exit.operands();
                block.removeTerminator();
                block.jump(after, results);
            }
            for (Inst thrower : Edits.catchesOf(call).isEmpty() ? List.<Inst>of() : throwers) {
                Block block = thrower.block();
                if (thrower.op() != Op.THROW) {
                    block.splitBefore(Objects.requireNonNull(thrower.next()));
                }
                block.copyCatches(call.block());
            }
            if (!call.type().isVoid()) {
                Param result = after.addParam(call.type());
                result.nameLike(call);
                call.replaceUsesWith(result);
            }
            call.remove();
        }
    }
}
