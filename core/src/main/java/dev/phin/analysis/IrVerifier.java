package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.ir.text.IrPrinter;
import dev.phin.ir.text.Names;
import dev.phin.ir.text.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the rules that every pass may rely on and must keep, in near-linear time. */
public final class IrVerifier {
    private final Function function;
    private final Names names;
    private final @Nullable Block[] blocks;
    private final @Nullable Value[] values;

    /** By value id: its place in its block, from 1; parameters have 0. */
    private final int[] positions;

    private final int[] useCounts;

    /** By block id: how many edges lead to it. */
    private final int[] incoming;

    /** By block id: how many of them come from blocks that it does not dominate. */
    private final int[] entrances;

    private IrVerifier(Function function, Names names) {
        this.function = function;
        this.names = names;
        blocks = new Block[function.blockLimit()];
        values = new Value[function.valueLimit()];
        positions = new int[values.length];
        useCounts = new int[values.length];
        incoming = new int[blocks.length];
        entrances = new int[blocks.length];
    }

    /** Throws {@link InvalidIrException} at the first broken rule. */
    public static void verify(Function function) {
        verify(function, new Names());
    }

    /** The same, with the names of a listing in the message. */
    public static void verify(Function function, Names names) {
        new IrVerifier(function, names).run();
    }

    private void run() {
        List<Block> order = function.blocks();
        if (order.isEmpty() || order.getFirst() != function.entry()) {
            throw fail(function.entry(), "the entry must be the first block");
        }
        order.forEach(this::checkDefinitions);
        order.forEach(this::checkShape);
        order.forEach(this::checkPredecessors);
        Dominators dominators = new Dominators(function);
        for (Block block : order) {
            if (!dominators.isReachable(block)) {
                throw fail(block, "the block is unreachable");
            }
            for (Edge edge : block.predecessors()) {
                entrances[block.id()] += dominators.dominates(block, edge.source()) ? 0 : 1;
            }
        }
        for (Block block : order) {
            checkOperands(block, dominators);
        }
        for (Value value : values) {
            if (value != null) {
                checkUseList(value);
            }
        }
    }

    private void checkDefinitions(Block block) {
        if (block.function() != function || block.isRemoved() || blocks[block.id()] != null) {
            throw fail(block, "the block is listed twice, or does not belong to the function");
        }
        blocks[block.id()] = block;
        for (Param param : block.params()) {
            values[param.id()] = param;
            if (param.type().isVoid() || (param.type().isUninitialized() && !block.isEntry())) {
                throw fail(block, "parameter " + (param.index() + 1) + " cannot be " + param.type());
            }
        }
        int position = 0;
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            values[inst.id()] = inst;
            positions[inst.id()] = ++position;
            if (!OpTypeRules.hasRightPayload(inst)) {
                throw fail(block, "the op does not take this payload, in " + Syntax.escape(inst.toString()));
            }
        }
    }

    private void checkShape(Block block) {
        Inst last = block.last();
        if (last == null || !last.op().isTerminator()) {
            throw fail(block, "the block does not end in goto, if, switch, return or throw");
        }
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            if (inst != last && inst.op().isTerminator()) {
                throw fail(inst, "a terminator must be the last instruction of its block");
            }
            if (inst.op() == Op.CAUGHT && (inst != block.first() || block.isEntry())) {
                throw fail(inst, "caught must be the first instruction of a landing block");
            }
        }
        checkEdgeCount(block, last);
        if (!block.catches().isEmpty()) {
            Inst thrower = block.thrower();
            if (thrower == null || !Effects.traps(thrower.op(), thrower.type())) {
                throw fail(last, "a block with catch edges must end in throw, or in what can throw and a goto");
            }
        }
        for (int i = 0; i < block.successorCount(); i++) {
            checkEdge(block, block.successor(i));
        }
    }

    private void checkEdgeCount(Block block, Inst last) {
        int count = block.edges().size();
        int wanted = last.op() == Op.GOTO ? 1 : last.op() == Op.IF ? 2 : 0;
        if (last.op() == Op.SWITCH) {
            wanted = Math.max(1, count);
            for (int i = 0; i < last.cases().size(); i++) {
                if (last.cases().edge(i) < 0 || last.cases().edge(i) >= count) {
                    throw fail(last, "the key " + last.cases().key(i) + " has no edge");
                }
            }
        }
        if (count != wanted) {
            throw fail(last, "it needs " + wanted + " edges, but has " + count);
        }
    }

    private void checkEdge(Block block, Edge edge) {
        Block target = edge.target();
        if (edge.source() != block || !contains(target)) {
            throw fail(block.terminator(), "an edge leads to a block that is not in the function");
        }
        incoming[target.id()]++;
        if (target.isEntry()) {
            throw fail(edge, "leads to the entry");
        }
        if (edge.isCatch() != target.isLanding()) {
            throw fail(edge, edge.isCatch() ? "needs a block that starts with caught" : "enters a landing block");
        }
        List<Param> params = target.params();
        if (edge.argumentCount() != params.size()) {
            throw fail(edge, "has " + edge.argumentCount() + " arguments for " + params.size() + " parameters");
        }
        for (Param param : params) {
            Type type = edge.argument(param.index()).type();
            if (!OpTypeRules.fits(type, param.type())) {
                throw fail(edge, "passes " + type + " for parameter " + (param.index() + 1) + ", a " + param.type());
            }
        }
    }

    private void checkPredecessors(Block block) {
        boolean right = block.predecessors().size() == incoming[block.id()];
        for (Edge edge : block.predecessors()) {
            right &= edge.target() == block && contains(edge.source());
        }
        if (!right) {
            throw fail(block, "its predecessors are not the edges that lead to it");
        }
    }

    private void checkOperands(Block block, Dominators dominators) {
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            for (int i = 0; i < inst.operandCount(); i++) {
                String problem = use(inst.operand(i), block, positions[inst.id()], false, dominators);
                if (problem != null) {
                    throw fail(inst, "operand " + (i + 1) + " " + problem);
                }
            }
            String problem = OpTypeRules.problem(inst);
            if (problem != null) {
                throw fail(inst, problem);
            }
        }
        for (int e = 0; e < block.successorCount(); e++) {
            Edge edge = block.successor(e);
            for (int i = 0; i < edge.argumentCount(); i++) {
                String problem = use(edge.argument(i), block, Integer.MAX_VALUE, edge.isCatch(), dominators);
                if (problem != null) {
                    throw fail(edge, "has an argument, number " + (i + 1) + ", that " + problem);
                }
            }
        }
    }

    /** Counts a use, and returns why the value is not available there, or null if it is. */
    private @Nullable String use(Value value, Block block, int position, boolean onCatchEdge, Dominators dominators) {
        if (value instanceof Literal) {
            return null;
        }
        if (!contains(value)) {
            return "was removed, or is not in the function";
        }
        useCounts[value.id()]++;
        Block home = value.block();
        if (home == block ? positions[value.id()] >= position : !dominators.dominates(home, block)) {
            return "is not defined on every path to here";
        }
        if (value != home.thrower() || home.edges().isEmpty()) {
            return null;
        }
        Block normal = home.edge(0).target();
        boolean afterNormalEdge = home == block
                ? !onCatchEdge
                : entrances[normal.id()] == 1
                        && !dominators.dominates(normal, home)
                        && dominators.dominates(normal, block);
        return afterNormalEdge ? null : "does not exist when its instruction has thrown";
    }

    private void checkUseList(Value value) {
        int count = 0;
        boolean right = true;
        for (Use use = value.firstUse(); use != null && count <= useCounts[value.id()]; use = use.next()) {
            count++;
            right &= use.value() == value
                    && (use.user() instanceof Inst inst
                            ? contains(inst)
                            : contains(use.user().block()));
        }
        if (!right || count != useCounts[value.id()] || count != value.useCount()) {
            String problem = "is still used by something outside the function; was that detached and not removed?";
            throw value instanceof Inst inst
                    ? fail(inst, "it " + problem)
                    : fail(value.block(), "parameter " + (((Param) value).index() + 1) + " " + problem);
        }
    }

    private boolean contains(Block block) {
        return block.id() < blocks.length && blocks[block.id()] == block;
    }

    private boolean contains(Value value) {
        return value.id() >= 0 && value.id() < values.length && values[value.id()] == value;
    }

    private InvalidIrException fail(Edge edge, String problem) {
        String subject = edge.isCatch() ? "the catch edge to " : "the edge to ";
        nameBlocks();
        return fail(edge.source().terminator(), subject + names.of(edge.target()) + " " + problem);
    }

    private InvalidIrException fail(Inst inst, String problem) {
        return fail(inst.block(), Syntax.escape(problem) + ", in: " + IrPrinter.print(inst, names));
    }

    private InvalidIrException fail(Block block, String problem) {
        nameBlocks();
        return new InvalidIrException(
                Syntax.escape(function.toString()) + ", block " + names.of(block) + ": " + problem);
    }

    /** In order, as a listing would. */
    private void nameBlocks() {
        for (Block block : function.blocks()) {
            names.of(block);
        }
    }
}
