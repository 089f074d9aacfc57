package dev.phin.transform.extract;

import dev.phin.analysis.Locks;
import dev.phin.analysis.Order;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
    private final TypeLegalizer legalizer;

    private final CellLiveness liveness;

    /** By block id: the ids of its successors. Each variable is followed along them. */
    private final int[][] successors;

    private final Map<Element, Integer> cellsUsed = new EnumMap<>(Element.class);

    /** By value id: the parameters that have nothing left to do. */
    private final BitSet housed = new BitSet();

    private VariableDemotion(Function function, SpillArrays spillArrays, TypeLegalizer legalizer) {
        this.function = function;
        this.spillArrays = spillArrays;
        this.legalizer = legalizer;
        List<Block> order = Order.reversePostorder(function);
        liveness = new CellLiveness(order, spillArrays);
        successors = new int[function.blockLimit()][];
        for (Block block : order) {
            successors[block.id()] = new int[block.successorCount()];
            Arrays.setAll(
                    successors[block.id()], i -> block.successor(i).target().id());
        }
    }

    /** Does the value stand for a variable that could have a cell? Helpers are called on {@code this}, so it stays. */
    static boolean isVariable(Value value) {
        Variable variable = value.variable();
        if (variable == null || (value instanceof Param param && param.block().isEntry())) {
            return false;
        }
        return value.type().isPrimitive()
                || (value.type().kind() == Type.Kind.REFERENCE
                        && (variable.slot() > 0 || value.block().function().isStatic()));
    }

    /** Houses the variables of these values, each of which {@link #isVariable}.  */
    static void demote(Function function, List<Value> values, SpillArrays spillArrays, TypeLegalizer legalizer) {
        Map<Key, Map<Block, Param>> variables = new LinkedHashMap<>();
        Set<Block> blocks = new LinkedHashSet<>();
        for (Param param : asParams(values)) {
            variables
                    .computeIfAbsent(
                            new Key(Objects.requireNonNull(param.variable()), param.type()), _ -> new LinkedHashMap<>())
                    .putIfAbsent(param.block(), param);
            blocks.add(param.block());
        }
        blocks.forEach(VariableDemotion::makeRoomForStores);
        VariableDemotion demotion = new VariableDemotion(function, spillArrays, legalizer);
        variables.forEach((key, params) -> demotion.demote(key.type, params));
        blocks.forEach(demotion::removeHoused);
        spillArrays.seal();
        Cleanup.run(function);
    }

    /** Hands each result to the blocks behind its own as a parameter. */
    private static List<Param> asParams(List<Value> values) {
        List<Param> params = new ArrayList<>();
        Map<Block, Block> rests = new HashMap<>();
        for (Value value : values) {
            if (value instanceof Param param) {
                params.add(param);
                continue;
            }
            Block block = value.block();
            Block rest = value == block.thrower()
                    ? Cfg.splitEdge(block.edge(0))
                    : rests.computeIfAbsent(block, _ -> block.splitBefore(end(block)));
            Param param = rest.addParamLike(value);
            for (Use use : value.uses()) {
                if (use.user().block() != block) {
                    use.set(param);
                }
            }
            block.edge(0).addArgument(value);
            params.add(param);
        }
        return params;
    }

    private static void makeRoomForStores(Block block) {
        for (Edge edge : List.copyOf(block.predecessors())) {
            if (!edge.isCatch() && edge.source().successorCount() > 1) {
                Cfg.splitEdge(edge);
            }
        }
    }

    private void demote(Type type, Map<Block, Param> params) {
        // What each block must leave in the cell. Under a handler, that is stored ahead of the thrower.
        Map<Block, Value> leaves = new LinkedHashMap<>();
        Set<Param> cast = new HashSet<>();
        Set<Block> blanks = new HashSet<>();
        for (Param param : params.values()) {
            TypeLegalizer.Return back = type.isPrimitive() ? TypeLegalizer.Return.NOTHING : legalizer.fromObject(param);
            // HotSpot pairs locks by following copies, which it cannot do through a cell.
            if (back == TypeLegalizer.Return.IMPOSSIBLE || (function.hasMonitors() && Locks.reachesUnlock(param))) {
                return;
            } else if (back == TypeLegalizer.Return.CAST) {
                cast.add(param);
            }
            for (Edge edge : param.block().predecessors()) {
                if (param.isAliased() && !edge.isCatch() && edge.argument(param.index()) instanceof Literal) {
                    blanks.add(edge.source());
                }
                Value other = leaves.put(edge.source(), edge.argument(param.index()));
                if (other != null && !other.sameAs(edge.argument(param.index()))) {
                    return;
                }
            }
        }
        @Nullable Value[] held = contents(params, leaves);
        Element kind = SpillArrays.kindOf(type);
        int cell = cellsUsed.merge(kind, 1, Integer::sum) - 1;
        Inst array = spillArrays.reserve(kind, cell + 1);
        Literal index = spillArrays.index(kind, cell);
        Map<Block, Inst> stores = new LinkedHashMap<>();
        leaves.forEach((block, value) -> {
            if (!isSame(value, Objects.requireNonNull(held[block.id()]))) {
                Inst store = new Inst(Op.ARRAY_STORE, Type.VOID, kind, array, index, value);
                stores.put(block, place(store, storePlace(block, value)));
            }
        });
        for (Param param : params.values()) {
            for (Edge edge : param.block().predecessors()) {
                edge.setArgument(param.index(), UNKNOWN);
            }
        }
        Map<Block, Inst> loads = new LinkedHashMap<>();
        for (Param param : params.values()) {
            for (Use use : param.uses()) {
                if (use.isRelease()) {
                    continue; // it comes to stand for the variable's slot, where an argument may still sit
                }
                Block block =
                        held[use.user().block().id()] == param ? use.user().block() : param.block();
                use.set(loads.computeIfAbsent(block, _ -> {
                    Inst load = new Inst(Op.ARRAY_LOAD, kind.type(), kind, array, index);
                    return load(param, load, cast.contains(param), loadPlace(block, param, stores.get(block)));
                }));
            }
            housed.set(param.id());
        }
        leaves.forEach((block, value) -> held[block.id()] = value);
        List<Inst> emptied = kind == Element.REFERENCE ? liveness.places(loads, stores, held) : List.of();
        for (Inst before : emptied) {
            place(new Inst(Op.ARRAY_STORE, Type.VOID, kind, array, index, Literal.ofNull()), before);
        }
        liveness.noteStoresForHandlers(loads, stores, emptied, blanks);
    }

    /** A reference gets no name, which makes it a temporary: no slot keeps it past its last use. */
    private Inst load(Param param, Inst load, boolean cast, Inst before) {
        place(load, before);
        if (param.type().isPrimitive()) {
            load.nameLike(param);
        }
        Type type = param.type();
        return cast ? place(new Inst(Op.CHECK_CAST, type, new Constant.ClassName(type.name()), load), before) : load;
    }

    private void removeHoused(Block block) {
        BitSet doomed = new BitSet();
        for (Param param : block.params()) {
            doomed.set(param.index(), housed.get(param.id()));
        }
        block.removeParams(doomed);
    }

    /** By block id: the value that the cell holds at the block's start. */
    private @Nullable Value[] contents(Map<Block, Param> params, Map<Block, Value> leaves) {
        @Nullable Value[] atStart = new Value[function.blockLimit()];
        atStart[function.entry().id()] = UNKNOWN;
        boolean[] merges = new boolean[atStart.length];
        for (Param param : params.values()) {
            atStart[param.block().id()] = param;
            merges[param.block().id()] = true;
        }
        @Nullable Value[] left = new Value[atStart.length];
        leaves.forEach((block, value) -> left[block.id()] = value);
        // A block comes again when its content changes, which is at most twice.
        int[] work = new int[2 * atStart.length];
        int count = 0;
        for (Block block : params.keySet()) {
            work[count++] = block.id();
        }
        work[count++] = function.entry().id();
        while (count > 0) {
            int block = work[--count];
            Value atEnd = Objects.requireNonNull(left[block] != null ? left[block] : atStart[block]);
            for (int next : successors[block]) {
                Value known = atStart[next];
                if (known != UNKNOWN && known != atEnd && !merges[next] && (known == null || !isSame(known, atEnd))) {
                    atStart[next] = known == null ? atEnd : UNKNOWN;
                    work[count++] = next;
                }
            }
        }
        return atStart;
    }

    /** A null that the program assigns is not {@link #UNKNOWN}. */
    private static boolean isSame(Value a, Value b) {
        return a != UNKNOWN && b != UNKNOWN && a.sameAs(b);
    }

    /** Right after the value is computed, which spares it a slot. A reference goes early, to replace the old one. */
    private Inst storePlace(Block block, Value value) {
        Inst end = end(block);
        if (value instanceof Inst inst && inst.block() == block && inst != end) {
            return Objects.requireNonNull(inst.next());
        }
        Inst place = value.type().isPrimitive() ? end : spillArrays.start(block);
        while (place != end && spillArrays.isPlumbing(place)) {
            place = Objects.requireNonNull(place.next());
        }
        return place;
    }

    /** Ahead of the first use, and of the store that replaces the value. */
    private Inst loadPlace(Block block, Param param, @Nullable Inst store) {
        Inst end = end(block);
        Inst inst = spillArrays.start(block);
        while (inst != end && inst != store && !Arrays.asList(inst.operands()).contains(param)) {
            inst = Objects.requireNonNull(inst.next());
        }
        return inst;
    }

    /** The last place for code that runs whichever edge is taken. */
    private static Inst end(Block block) {
        return Objects.requireNonNullElse(block.thrower(), block.terminator());
    }

    private Inst place(Inst access, Inst before) {
        access.atLine(before.line()).moveBefore(before);
        spillArrays.addPlumbing(access);
        return access;
    }
}
