package dev.phin.transform.extract;

import dev.phin.analysis.Order;
import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Element;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import dev.phin.transform.Cfg;
import dev.phin.transform.Cleanup;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves variables into cells of the spill arrays for good. Where a loop has many variables and each round touches a few, as
 * in an interpreter, a helper then reads and writes just those, and its call passes none.
 *
 * <p>The parameters that stand for a variable go away: an edge stores its argument unless the cell holds it already,
 * and a use loads the cell. For a use that comes after the cell has changed, the value is loaded in good time.
 */
final class VariableDemotion {
    /** In place of a value: the cell holds different ones on different paths. */
    private static final Value UNKNOWN = Literal.ofNull();

    private record Key(Variable variable, Type type) {}

    private final Function function;
    private final SpillArrays spillArrays;
    private final Map<Element, Integer> cellsUsed = new EnumMap<>(Element.class);

    /** By value id: the parameters that have nothing left to do. */
    private final BitSet housed = new BitSet();

    private VariableDemotion(Function function, SpillArrays spillArrays) {
        this.function = function;
        this.spillArrays = spillArrays;
    }

    /** Hands each variable that a block sets to the next as a parameter, so that it counts among those to house. */
    static void exposeAssignments(Function function) {
        for (Block block : List.copyOf(function.blocks())) {
            if (block.edges().size() > 1 && block.catches().isEmpty() && block.first() != block.terminator()) {
                block.splitBefore(block.terminator());
            }
        }
        for (Block block : function.blocks()) {
            Block next = block.catches().isEmpty() ? Traces.next(block) : null;
            for (Inst inst = block.first(); next != null && inst != null; inst = inst.next()) {
                if (inst.variable() == null || !inst.type().isPrimitive()) {
                    continue;
                }
                Param param = null;
                for (Use use : inst.uses()) {
                    if (use.user().block() != block) {
                        param = param == null ? next.addParamLike(inst) : param;
                        use.set(param);
                    }
                }
                if (param != null) {
                    block.edge(0).addArgument(inst);
                }
            }
        }
    }

    /** Houses the primitive variables that have a parameter in the given blocks. */
    static void demote(Function function, List<Block> blocks, SpillArrays spillArrays) {
        Map<Key, Map<Block, Param>> variables = new LinkedHashMap<>();
        for (Block block : blocks) {
            for (Param param : block.params()) {
                Variable variable = param.variable();
                if (variable != null && !block.isEntry() && param.type().isPrimitive()) {
                    variables
                            .computeIfAbsent(new Key(variable, param.type()), _ -> new LinkedHashMap<>())
                            .putIfAbsent(block, param);
                }
            }
        }
        VariableDemotion demotion = new VariableDemotion(function, spillArrays);
        for (Block block : blocks) {
            makeRoomForStores(block);
        }
        List<Block> order = Order.reversePostorder(function);
        for (Map.Entry<Key, Map<Block, Param>> variable : variables.entrySet()) {
            demotion.demote(variable.getKey().type, variable.getValue(), order);
        }
        for (Block block : blocks) {
            demotion.removeHoused(block);
        }
        spillArrays.seal();
        Cleanup.run(function);
    }

    private static void makeRoomForStores(Block block) {
        for (Edge edge : List.copyOf(block.predecessors())) {
            if (edge.argumentCount() > 0 && !edge.isCatch() && edge.source().successorCount() > 1) {
                Cfg.splitEdge(edge);
            }
        }
    }

    private void demote(Type type, Map<Block, Param> params, List<Block> order) {
        // What each block must leave in the cell. Under a handler, that is stored ahead of the thrower.
        Map<Block, Value> leaves = new LinkedHashMap<>();
        for (Param param : params.values()) {
            for (Edge edge : param.block().predecessors()) {
                Value other = leaves.put(edge.source(), edge.argument(param.index()));
                if (other != null && !other.sameAs(edge.argument(param.index()))) {
                    return;
                }
            }
        }
        @Nullable Value[] atStart = contents(params, leaves, order);
        Element kind = SpillArrays.kindOf(type);
        int cell = cellsUsed.merge(kind, 1, Integer::sum) - 1;
        Inst array = spillArrays.reserve(kind, cell + 1);
        Literal index = spillArrays.index(kind, cell);
        Map<Block, Inst> stores = new HashMap<>();
        for (Map.Entry<Block, Value> entry : leaves.entrySet()) {
            Block block = entry.getKey();
            if (!entry.getValue().sameAs(Objects.requireNonNull(atStart[block.id()]))) {
                Inst store = new Inst(Op.ARRAY_STORE, Type.VOID, kind, array, index, entry.getValue());
                stores.put(block, place(store, storePlace(block, entry.getValue())));
            }
        }
        for (Param param : params.values()) {
            for (Edge edge : param.block().predecessors()) {
                edge.setArgument(param.index(), UNKNOWN);
            }
        }
        for (Param param : params.values()) {
            Map<Block, Inst> loads = new HashMap<>();
            for (Use use : param.uses()) {
                Block block =
                        atStart[use.user().block().id()] == param ? use.user().block() : param.block();
                Inst load = loads.get(block);
                if (load == null) {
                    load = new Inst(Op.ARRAY_LOAD, type, kind, array, index);
                    load.nameLike(param);
                    loads.put(block, place(load, loadPlace(block, param, stores.get(block))));
                }
                use.set(load);
            }
            housed.set(param.id());
        }
    }

    private void removeHoused(Block block) {
        BitSet doomed = new BitSet();
        for (Param param : block.params()) {
            doomed.set(param.index(), housed.get(param.id()));
        }
        block.removeParams(doomed);
    }

    /** By block id: the value that the cell holds at the block's start. */
    private @Nullable Value[] contents(Map<Block, Param> params, Map<Block, Value> leaves, List<Block> order) {
        @Nullable Value[] atStart = new Value[function.blockLimit()];
        atStart[function.entry().id()] = UNKNOWN;
        boolean[] merges = new boolean[atStart.length];
        for (Param param : params.values()) {
            atStart[param.block().id()] = param;
            merges[param.block().id()] = true;
        }
        @Nullable Value[] left = new Value[atStart.length];
        leaves.forEach((block, value) -> left[block.id()] = value);
        for (boolean again = true; again; ) {
            again = false;
            boolean[] isPast = new boolean[atStart.length];
            for (Block block : order) {
                isPast[block.id()] = true;
                Value atEnd = left[block.id()] != null ? left[block.id()] : atStart[block.id()];
                for (int i = 0; atEnd != null && i < block.successorCount(); i++) {
                    int next = block.successor(i).target().id();
                    Value known = atStart[next];
                    if (known != UNKNOWN && !merges[next] && (known == null || !known.sameAs(atEnd))) {
                        atStart[next] = known == null ? atEnd : UNKNOWN;
                        again |= isPast[next];
                    }
                }
            }
        }
        return atStart;
    }

    /** Right after the value is computed, which spares it a slot. */
    private static Inst storePlace(Block block, Value value) {
        Inst end = Objects.requireNonNullElse(block.thrower(), block.terminator());
        return value instanceof Inst inst && inst.block() == block && inst != end
                ? Objects.requireNonNull(inst.next())
                : end;
    }

    /** Ahead of the first use, and of the store that replaces the value. */
    private static Inst loadPlace(Block block, Param param, @Nullable Inst store) {
        Inst end = Objects.requireNonNullElse(block.thrower(), block.terminator());
        Inst inst = Objects.requireNonNull(block.first());
        while (inst != end && inst != store && !Arrays.asList(inst.operands()).contains(param)) {
            inst = Objects.requireNonNull(inst.next());
        }
        return inst;
    }

    private Inst place(Inst access, Inst before) {
        access.atLine(before.line()).moveBefore(before);
        spillArrays.addPlumbing(access);
        return access;
    }
}
