package dev.phin.codegen.layout;

import dev.phin.analysis.Order;
import dev.phin.analysis.Traces;
import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.ir.Block;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes a block of each trace. Edges pass over blocks that only jump, and a block that only returns is folded into the
 * jumps to it. All the branches that return the same thing, by default on the same line, share one block.
 */
public final class MachineCfgBuilder {
    private static final int MAX_HOPS = 8;

    private final Function ir;
    private final boolean linesMatter;
    private final @Nullable MachineBlock[] blockOf;
    private final int[] rank;
    private final int[] depth;
    private final List<MachineBlock> blocks = new ArrayList<>();
    private final Map<Object, MachineBlock> returns = new HashMap<>();

    private MachineCfgBuilder(Function ir, boolean linesMatter) {
        this.ir = ir;
        this.linesMatter = linesMatter;
        blockOf = new MachineBlock[ir.blockLimit()];
        rank = new int[blockOf.length];
        depth = new int[blockOf.length];
    }

    /** Returns the entry, from which edges lead to the rest. */
    public static MachineBlock build(MachineFunction function) {
        return new MachineCfgBuilder(function.ir, !function.forSize).build();
    }

    private MachineBlock build() {
        if (ir.blocks().size() > 1) {
            number(ir.blocks(), rank);
            number(Order.reversePostorder(ir), depth);
        }
        MachineBlock entry = blockAt(ir.entry());
        for (int i = 0; i < blocks.size(); i++) {
            fill(blocks.get(i));
        }
        for (int i = 0; i < blocks.size() && !returns.isEmpty(); i++) {
            joinSharedReturn(blocks.get(i));
        }
        return entry;
    }

    // Odd numbers are left for the blocks that edges may need.
    private static void number(List<Block> irBlocks, int[] numbers) {
        for (int i = 0; i < irBlocks.size(); i++) {
            numbers[irBlocks.get(i).id()] = 2 * i;
        }
    }

    private MachineBlock blockAt(Block irBlock) {
        MachineBlock block = blockOf[irBlock.id()];
        if (block == null) {
            block = new MachineBlock(irBlock, rank[irBlock.id()], depth[irBlock.id()]);
            block.isLanding = irBlock.isLanding();
            blockOf[irBlock.id()] = block;
            blocks.add(block);
        }
        return block;
    }

    private void fill(MachineBlock block) {
        Block irBlock = block.irBlock;
        while (true) {
            for (Inst inst = irBlock.first(); inst != null && !inst.op().isTerminator(); inst = inst.next()) {
                block.body.add(inst);
            }
            for (int i = 0; i < irBlock.catches().size(); i++) {
                Edge irEdge = irBlock.catches().get(i);
                block.outgoing.add(new MachineEdge(block, blockAt(irEdge.target()), irEdge, irEdge.arguments()));
            }
            Block next = Traces.next(irBlock);
            if (next == null) {
                break;
            }
            irBlock = next;
        }
        end(block, irBlock.terminator());
    }

    private void end(MachineBlock block, Inst terminator) {
        MachineInst exit = block.exit;
        Block irBlock = terminator.block();
        Op op = terminator.op();
        // HotSpot rejects a switch without cases if it is the last instruction.
        if (op == Op.GOTO || (op == Op.SWITCH && terminator.cases().size() == 0)) {
            Edge irEdge = skipJumps(irBlock.edge(0));
            block.tailLine = irEdge.line();
            if (onlyReturns(irEdge.target())) {
                endInReturn(block, irEdge.target().terminator(), returned(irEdge));
            } else {
                block.setExits(edge(block, irEdge));
            }
            return;
        }
        if (op == Op.RETURN) {
            endInReturn(block, terminator, terminator.operands());
            return;
        }
        exit.kind = op == Op.IF
                ? MachineInst.Kind.BRANCH
                : op == Op.SWITCH ? MachineInst.Kind.SWITCH : MachineInst.Kind.INST;
        exit.inst = terminator;
        exit.line = terminator.line();
        block.exitOperands = op == Op.IF ? test(exit, terminator) : terminator.operands();
        MachineEdge[] edges = new MachineEdge[irBlock.edges().size()];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = edge(block, skipJumps(irBlock.edge(i)));
        }
        block.setExits(edges);
    }

    /** Sets the condition and returns what it tests: one operand if it can compare with zero or null. */
    private static Value[] test(MachineInst exit, Inst branch) {
        boolean mirrored = branch.operand(0) instanceof Literal && !(branch.operand(1) instanceof Literal);
        Value left = branch.operand(mirrored ? 1 : 0);
        Value right = branch.operand(mirrored ? 0 : 1);
        Condition condition = mirrored ? branch.condition().mirror() : branch.condition();
        exit.type = left.type();
        exit.condition = condition;
        if (!(right instanceof Literal literal)) {
            return new Value[] {left, right};
        }
        int bound = literal.isInt() ? literal.asInt() : 0;
        if (bound == 1 && (condition == Condition.LT || condition == Condition.GE)) {
            exit.condition = condition == Condition.LT ? Condition.LE : Condition.GT;
        } else if (bound == -1 && (condition == Condition.GT || condition == Condition.LE)) {
            exit.condition = condition == Condition.GT ? Condition.GE : Condition.LT;
        } else if (!literal.isZero()) {
            return new Value[] {left, right};
        }
        return new Value[] {left};
    }

    private MachineEdge edge(MachineBlock from, Edge irEdge) {
        Block target = irEdge.target();
        if (!onlyReturns(target) || returnsOwnSlot(irEdge)) {
            MachineEdge edge = new MachineEdge(from, blockAt(target), null, irEdge.arguments());
            edge.line = irEdge.line();
            return edge;
        }
        Value[] result = returned(irEdge);
        Object key = key(result, target.terminator().line(), irEdge.line());
        MachineBlock shared = returns.get(key);
        if (shared == null) {
            shared = new MachineBlock(from.irBlock, 0, Integer.MAX_VALUE - 1);
            endInReturn(shared, target.terminator(), result);
            shared.tailLine = irEdge.line();
            returns.put(key, shared);
        }
        shared.rank = Math.max(shared.rank, rank[target.id()]);
        return new MachineEdge(from, shared, null, MachineEdge.NO_ARGUMENTS);
    }

    /** A return at the end of other code can serve the branches too, if layout lets the code fall into it. */
    private void joinSharedReturn(MachineBlock block) {
        MachineBlock shared = block.exit.kind == MachineInst.Kind.RETURN
                ? returns.get(key(block.exitOperands, block.exit.line, block.tailLine))
                : null;
        if (shared != null) {
            block.exit.kind = MachineInst.Kind.GOTO;
            block.exitOperands = MachineEdge.NO_ARGUMENTS;
            block.setExits(new MachineEdge(block, shared, null, MachineEdge.NO_ARGUMENTS));
        }
    }

    private static void endInReturn(MachineBlock block, Inst terminator, Value[] result) {
        block.exit.kind = MachineInst.Kind.RETURN;
        block.exit.line = terminator.line();
        block.exit.type = result.length == 0 ? Type.VOID : result[0].type();
        block.exitOperands = result;
    }

    /** Is the result a phi whose variable already holds this edge's argument? */
    private static boolean returnsOwnSlot(Edge irEdge) {
        Inst exit = irEdge.target().terminator();
        return exit.operandCount() > 0
                && exit.operand(0) instanceof Param param
                && param.block() == irEdge.target()
                && param.variable() != null
                && param.variable() == irEdge.argument(param.index()).variable();
    }

    private Object key(Value[] result, int line, int tailLine) {
        Object value =
                result.length == 0 ? Type.VOID : result[0] instanceof Literal literal ? literal.constant() : result[0];
        return linesMatter ? List.of(value, line, tailLine) : value;
    }

    private static Value[] returned(Edge irEdge) {
        Value[] result = irEdge.target().terminator().operands();
        if (result.length > 0 && result[0] instanceof Param param && param.block() == irEdge.target()) {
            result[0] = irEdge.argument(param.index());
        }
        return result;
    }

    private static boolean onlyReturns(Block irBlock) {
        Inst inst = irBlock.first();
        while (inst != null && inst.op() == Op.RELEASE) {
            inst = inst.next();
        }
        return inst != null && inst.op() == Op.RETURN;
    }

    private static Edge skipJumps(Edge first) {
        Edge irEdge = first;
        for (int hops = 0; hops < MAX_HOPS; hops++) {
            Block target = irEdge.target();
            if (!target.params().isEmpty()
                    || target.first() != target.last()
                    || target.terminator().op() != Op.GOTO) {
                break;
            }
            Block next = Traces.next(target);
            if (next != null && target.predecessors().size() > 1) {
                break; // a trace has one way in
            }
            irEdge = target.edge(0);
        }
        return irEdge;
    }
}
