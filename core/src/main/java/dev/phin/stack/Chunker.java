package dev.phin.stack;

import dev.phin.analysis.Order;
import dev.phin.analysis.Traces;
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
 * Makes a chunk of each trace. Edges pass over blocks that only jump, and a block that only returns is folded into the
 * jumps to it. All the branches that return the same thing, by default on the same line, share one chunk.
 */
final class Chunker {
    private static final int MAX_HOPS = 8;

    private final Function function;
    private final boolean linesMatter;
    private final @Nullable Chunk[] chunkOf;
    private final int[] rank;
    private final int[] depth;
    private final List<Chunk> chunks = new ArrayList<>();
    private final Map<Object, Chunk> returns = new HashMap<>();

    private Chunker(Function function, boolean linesMatter) {
        this.function = function;
        this.linesMatter = linesMatter;
        chunkOf = new Chunk[function.blockLimit()];
        rank = new int[chunkOf.length];
        depth = new int[chunkOf.length];
    }

    /** Returns the entry, from which links lead to the rest. */
    static Chunk chunk(Method method) {
        return new Chunker(method.function, !method.forSize).build();
    }

    private Chunk build() {
        if (function.blocks().size() > 1) {
            number(function.blocks(), rank);
            number(Order.reversePostorder(function), depth);
        }
        Chunk entry = chunkAt(function.entry());
        for (int i = 0; i < chunks.size(); i++) {
            fill(chunks.get(i));
        }
        for (int i = 0; i < chunks.size() && !returns.isEmpty(); i++) {
            joinSharedReturn(chunks.get(i));
        }
        return entry;
    }

    // Odd numbers are left for the chunks that edges may need.
    private static void number(List<Block> blocks, int[] numbers) {
        for (int i = 0; i < blocks.size(); i++) {
            numbers[blocks.get(i).id()] = 2 * i;
        }
    }

    private Chunk chunkAt(Block block) {
        Chunk chunk = chunkOf[block.id()];
        if (chunk == null) {
            chunk = new Chunk(block, rank[block.id()], depth[block.id()]);
            chunk.isLanding = block.isLanding();
            chunkOf[block.id()] = chunk;
            chunks.add(chunk);
        }
        return chunk;
    }

    private void fill(Chunk chunk) {
        Block block = chunk.block;
        while (true) {
            for (Inst inst = block.first(); inst != null && !inst.op().isTerminator(); inst = inst.next()) {
                chunk.body.add(inst);
            }
            for (int i = 0; i < block.catches().size(); i++) {
                Edge edge = block.catches().get(i);
                chunk.outgoing.add(new Link(chunk, chunkAt(edge.target()), edge, edge.arguments()));
            }
            Block next = Traces.next(block);
            if (next == null) {
                break;
            }
            block = next;
        }
        end(chunk, block.terminator());
    }

    private void end(Chunk chunk, Inst terminator) {
        Step exit = chunk.exit;
        Block block = terminator.block();
        Op op = terminator.op();
        // HotSpot rejects a switch without cases if it is the last instruction.
        if (op == Op.GOTO || (op == Op.SWITCH && terminator.cases().size() == 0)) {
            Edge edge = skipJumps(block.edge(0));
            chunk.tailLine = edge.line();
            if (onlyReturns(edge.target())) {
                endInReturn(chunk, edge.target().terminator(), returned(edge));
            } else {
                chunk.setExits(link(chunk, edge));
            }
            return;
        }
        if (op == Op.RETURN) {
            endInReturn(chunk, terminator, terminator.operands());
            return;
        }
        exit.kind = op == Op.IF ? Step.Kind.BRANCH : op == Op.SWITCH ? Step.Kind.SWITCH : Step.Kind.INST;
        exit.inst = terminator;
        exit.line = terminator.line();
        chunk.exitOperands = op == Op.IF ? test(exit, terminator) : terminator.operands();
        Link[] links = new Link[block.edges().size()];
        for (int i = 0; i < links.length; i++) {
            links[i] = link(chunk, skipJumps(block.edge(i)));
        }
        chunk.setExits(links);
    }

    /** Sets the condition and returns what it tests: one operand if it can compare with zero or null. */
    private static Value[] test(Step exit, Inst branch) {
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

    private Link link(Chunk from, Edge edge) {
        Block target = edge.target();
        if (!onlyReturns(target) || returnsOwnSlot(edge)) {
            Link link = new Link(from, chunkAt(target), null, edge.arguments());
            link.line = edge.line();
            return link;
        }
        Value[] result = returned(edge);
        Object key = key(result, target.terminator().line(), edge.line());
        Chunk shared = returns.get(key);
        if (shared == null) {
            shared = new Chunk(from.block, 0, Integer.MAX_VALUE - 1);
            endInReturn(shared, target.terminator(), result);
            shared.tailLine = edge.line();
            returns.put(key, shared);
        }
        shared.rank = Math.max(shared.rank, rank[target.id()]);
        return new Link(from, shared, null, Link.NO_ARGUMENTS);
    }

    /** A return at the end of other code can serve the branches too, if layout lets the code fall into it. */
    private void joinSharedReturn(Chunk chunk) {
        Chunk shared = chunk.exit.kind == Step.Kind.RETURN
                ? returns.get(key(chunk.exitOperands, chunk.exit.line, chunk.tailLine))
                : null;
        if (shared != null) {
            chunk.exit.kind = Step.Kind.GOTO;
            chunk.exitOperands = Link.NO_ARGUMENTS;
            chunk.setExits(new Link(chunk, shared, null, Link.NO_ARGUMENTS));
        }
    }

    private static void endInReturn(Chunk chunk, Inst terminator, Value[] result) {
        chunk.exit.kind = Step.Kind.RETURN;
        chunk.exit.line = terminator.line();
        chunk.exit.type = result.length == 0 ? Type.VOID : result[0].type();
        chunk.exitOperands = result;
    }

    /** Is the result a phi whose variable already holds this edge's argument? */
    private static boolean returnsOwnSlot(Edge edge) {
        Inst exit = edge.target().terminator();
        return exit.operandCount() > 0
                && exit.operand(0) instanceof Param param
                && param.block() == edge.target()
                && param.variable() != null
                && param.variable() == edge.argument(param.index()).variable();
    }

    private Object key(Value[] result, int line, int tailLine) {
        Object value =
                result.length == 0 ? Type.VOID : result[0] instanceof Literal literal ? literal.constant() : result[0];
        return linesMatter ? List.of(value, line, tailLine) : value;
    }

    private static Value[] returned(Edge edge) {
        Value[] result = edge.target().terminator().operands();
        if (result.length > 0 && result[0] instanceof Param param && param.block() == edge.target()) {
            result[0] = edge.argument(param.index());
        }
        return result;
    }

    private static boolean onlyReturns(Block block) {
        Inst inst = block.first();
        while (inst != null && inst.op() == Op.RELEASE) {
            inst = inst.next();
        }
        return inst != null && inst.op() == Op.RETURN;
    }

    private static Edge skipJumps(Edge first) {
        Edge edge = first;
        for (int hops = 0; hops < MAX_HOPS; hops++) {
            Block target = edge.target();
            if (!target.params().isEmpty()
                    || target.first() != target.last()
                    || target.terminator().op() != Op.GOTO) {
                break;
            }
            Block next = Traces.next(target);
            if (next != null && target.predecessors().size() > 1) {
                break; // a trace has one way in
            }
            edge = target.edge(0);
        }
        return edge;
    }
}
