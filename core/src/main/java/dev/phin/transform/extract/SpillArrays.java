package dev.phin.transform.extract;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Locks;
import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Element;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The arrays, one for each kind of value, that carry what a call has no other room for. A run of the function allocates
 * them once and shares them among its helpers, so neither loops, recursion nor threads matter.
 */
final class SpillArrays {
    /** In the order in which inputs give up their parameters. */
    static final List<Element> KINDS =
            List.of(Element.INT, Element.DOUBLE, Element.LONG, Element.FLOAT, Element.REFERENCE);

    private static final int UNNAMED_SLOT = 0xffff;

    private final Function function;
    private final Map<Element, Inst> arrays = new EnumMap<>(Element.class);
    private final Map<Element, Integer> firstFree = new EnumMap<>(Element.class);
    private final Set<Inst> plumbing = new HashSet<>();

    private final Map<Inst, Boolean> storesForHandlers = new HashMap<>();

    SpillArrays(Function function) {
        this.function = function;
    }

    static Element kindOf(Type type) {
        return type.isReference()
                ? Element.REFERENCE
                : Element.valueOf(type.kind().name());
    }

    boolean isEmpty() {
        return arrays.isEmpty();
    }

    boolean isSpillArray(Value value) {
        return arrays.containsValue(value);
    }

    /** Is it an access to a spill array or a cast of what was carried? Those cannot fail. */
    boolean isPlumbing(Inst inst) {
        return plumbing.contains(inst);
    }

    void addPlumbing(Inst inst) {
        plumbing.add(inst);
    }

    /** Notes a store to a cell that a handler reads, and whether the cell may hold no value of its variable before. */
    void addStoreForHandler(Inst store, boolean isFirst) {
        storesForHandlers.put(store, isFirst);
    }

    boolean isStoreForHandler(Inst inst) {
        return storesForHandlers.containsKey(inst);
    }

    boolean isFirstStoreForHandler(Inst inst) {
        return storesForHandlers.getOrDefault(inst, false);
    }

    /** The first place in a block at which an access can go. */
    Inst start(Block block) {
        Inst first = Objects.requireNonNull(block.first());
        while (first.op() == Op.CAUGHT || isSpillArray(first)) {
            first = Objects.requireNonNull(first.next());
        }
        return first;
    }

    /** Leaves the cells so far alone from now on: a later region may end between a call and the reading of its cells. */
    void seal() {
        for (Map.Entry<Element, Inst> entry : arrays.entrySet()) {
            firstFree.put(entry.getKey(), length(entry.getValue()));
        }
    }

    Literal index(Element kind, int cell) {
        return Literal.of(firstFree.getOrDefault(kind, 0) + cell);
    }

    /** The array of a kind, grown to hold that many cells. For now it is made at the function's entry. */
    Inst reserve(Element kind, int cells) {
        Inst array = arrays.get(kind);
        if (array == null) {
            String name = "[" + kind.type().descriptor();
            array = new Inst(Op.NEW_ARRAY, Type.reference(name), new Constant.ClassName(name), Literal.of(0));
            // With a variable it is no temporary, so no code is spent on letting go of it.
            array.setVariable(new Variable(UNNAMED_SLOT, null, name, null, false));
            array.moveBefore(Objects.requireNonNull(function.entry().first()));
            arrays.put(kind, array);
        }
        array.setOperand(
                0, Literal.of(Math.max(length(array), index(kind, cells).asInt())));
        return array;
    }

    /** Moves each allocation towards its uses, but into no loop, no lock and no handler's range. */
    void settle() {
        if (arrays.isEmpty()) {
            return;
        }
        Dominators dominators = new Dominators(function);
        Loops loops = new Loops(function);
        Locks locks = new Locks(function);
        boolean withoutLine = Emitter.hasCallWithoutLine(function.blocks());
        for (Inst array : arrays.values()) {
            Use first = array.firstUse();
            Block common = first == null ? function.entry() : first.user().block();
            for (Use use = array.firstUse(); use != null; use = use.next()) {
                common = dominators.common(common, use.user().block());
            }
            Block home = null;
            for (Block block = common; block != null; block = dominators.parent(block)) {
                if (loops.depth(block) > 0 || locks.held(block).depth() > 0 || block.isLanding()) {
                    home = block.isLanding() ? null : home;
                } else if (home == null || block.thrower() != null) {
                    home = block;
                }
            }
            if (home != null && !home.isEntry() && locks.areStructured()) {
                array.moveBefore(Objects.requireNonNull(home.first()));
            }
            array.atLine(withoutLine ? Inst.NO_LINE : Emitter.firstLine(array.block()));
        }
    }

    private static int length(Inst array) {
        return ((Literal) array.operand(0)).asInt();
    }
}
