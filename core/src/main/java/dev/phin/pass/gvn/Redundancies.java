package dev.phin.pass.gvn;

import dev.phin.analysis.Range;
import dev.phin.ir.Block;
import dev.phin.ir.Demands;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Element;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds instructions that repeat an earlier one, and loads of what was just stored. Keeping a result costs a slot, so
 * whole expressions are matched first, and then replaced from the outermost inward where that pays.
 *
 * <p>Under a race two loads can differ. A repeat is therefore replaced only together with the repeated loads that feed
 * it, or the program could see one array and the length of another.
 */
final class Redundancies {
    /** How many stores a load looks back past. */
    private static final int LOOKBACK = 12;

    private static final int WIDE_SWITCH = 16;

    /** The state of memory: the last store, or with a barrier anything, and the state before that. */
    private static final class Memory {
        final @Nullable Inst store;
        final @Nullable Memory before;

        /** Could a later load reuse anything from this state? If not, what ends it need not be looked into. */
        boolean isOfInterest;

        Memory(@Nullable Inst store, @Nullable Memory before) {
            this.store = store;
            this.before = before;
            isOfInterest = before != null && before.isOfInterest;
        }
    }

    private final class Key {
        final Inst inst;
        final @Nullable Memory memory;

        Key(Inst inst, @Nullable Memory memory) {
            this.inst = inst;
            this.memory = memory;
        }

        @Override
        public int hashCode() {
            int hash = inst.op().ordinal() + 31 * Objects.hashCode(inst.payload()) + Objects.hashCode(memory);
            for (int i = 0; i < inst.operandCount(); i++) {
                hash = 31 * hash + numberOf(inst.operand(i)).sameHash();
            }
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object object) {
            if (!(object instanceof Key other)
                    || inst.op() != other.inst.op()
                    || memory != other.memory
                    || !inst.type().equals(other.inst.type())
                    || !Objects.equals(inst.payload(), other.inst.payload())) {
                return false;
            }
            for (int i = 0; i < inst.operandCount(); i++) {
                if (!numberOf(inst.operand(i)).sameAs(numberOf(other.inst.operand(i)))) {
                    return false;
                }
            }
            return true;
        }
    }

    private final Function function;
    private final Gvn.Reach reach;
    private final Context context;
    private final Map<Key, Inst> table = new HashMap<>();

    /** By value id: for a repeat with one use, which is yet to be priced, the instruction that it repeats. */
    private final @Nullable Inst[] originals;

    /** The {@link #signature}s that occur more than once. Only such instructions can take part. */
    private final BitSet recurring = new BitSet();

    private final List<Inst> repeats = new ArrayList<>(0);
    private Memory memory = new Memory(null, null);

    Redundancies(Function function, Gvn.Reach reach, Context context) {
        this.function = function;
        this.reach = reach;
        this.context = context;
        originals = new Inst[function.valueLimit()];
    }

    void run() {
        BitSet seen = new BitSet();
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                int signature = signature(inst);
                if (signature >= 0) {
                    (seen.get(signature) ? recurring : seen).set(signature);
                }
            }
        }
        if (recurring.isEmpty()) {
            return;
        }
        @Nullable Memory[] atEnd = new Memory[function.blockLimit()];
        for (Block block : reach.order()) {
            memory = atStart(block, atEnd);
            for (Inst inst = block.first(), next; inst != null; inst = next) {
                next = inst.next();
                visit(inst);
            }
            atEnd[block.id()] = memory;
        }
        if (!repeats.isEmpty()) {
            replaceWhatPays();
        }
    }

    /** A small hash that an instruction shares with its repeats, and a load with its stores; -1 if it has none. */
    private static int signature(Inst inst) {
        Op op = inst.op();
        int hash;
        if (op == Op.GET_FIELD || op == Op.PUT_FIELD || op == Op.GET_STATIC || op == Op.PUT_STATIC) {
            hash = inst.member().name().hashCode();
        } else if (op == Op.ARRAY_LOAD || op == Op.ARRAY_STORE) {
            hash = inst.element().ordinal() + 37 * hashOfLiteral(inst.operand(1));
        } else if (isValue(op)) {
            hash = 8
                    + op.ordinal()
                    + 37 * (Objects.hashCode(inst.payload()) + hashOfLiteral(inst.operand(inst.operandCount() - 1)));
        } else {
            return -1;
        }
        return hash & 511;
    }

    private static int hashOfLiteral(Value value) {
        return value instanceof Literal literal ? 1 + literal.constant().hashCode() : 0;
    }

    private static boolean isValue(Op op) {
        return op.isArithmetic() || op == Op.ARRAY_LENGTH || op == Op.CHECK_CAST || op == Op.INSTANCE_OF;
    }

    private static Memory atStart(Block block, @Nullable Memory[] atEnd) {
        Memory common = null;
        for (Edge edge : block.predecessors()) {
            Memory incoming = atEnd[edge.source().id()];
            // A load kept across a switch would have to be let go of in every case that does not repeat it.
            if (incoming == null
                    || edge.isCatch()
                    || edge.source().edges().size() > WIDE_SWITCH
                    || (common != null && common != incoming)) {
                return new Memory(null, null);
            }
            common = incoming;
        }
        return common == null ? new Memory(null, null) : common;
    }

    private void visit(Inst inst) {
        Op op = inst.op();
        int signature = signature(inst);
        boolean recurs = signature >= 0 && recurring.get(signature);
        if (isValue(op)) {
            if (recurs && !findRepeat(inst, null)) {
                table.put(new Key(inst, null), inst);
            }
        } else if (recurs || memory.isOfInterest) {
            visitEffects(inst);
            memory.isOfInterest |= recurs;
        } else if (!op.isTerminator()) {
            memory = new Memory(null, null);
        }
    }

    private void visitEffects(Inst inst) {
        Op op = inst.op();
        int effects = Effects.of(inst, function);
        if ((effects & (Effects.READS | Effects.WRITES | Effects.ORDERS)) == 0) {
            return;
        }
        boolean isBarrier = (effects & Effects.ORDERS) != 0;
        // A static access is a barrier for the initializer that it may run, but only the first time.
        boolean isPlain = !isBarrier
                || ((op == Op.GET_STATIC || op == Op.PUT_STATIC)
                        && Effects.isPlain(function.owner().declarationOf(inst.member()), function.owner()));
        if (isPlain && (op == Op.GET_FIELD || op == Op.GET_STATIC || op == Op.ARRAY_LOAD)) {
            Memory seen = lastChange(inst);
            if (!forward(seen.store, inst) && !findRepeat(inst, seen)) {
                memory = isBarrier ? new Memory(null, null) : memory;
                table.put(new Key(inst, isBarrier ? memory : seen), inst);
            }
        } else {
            memory = new Memory(isPlain ? inst : null, isBarrier ? null : memory);
        }
    }

    private Memory lastChange(Inst load) {
        Memory at = memory;
        for (int i = 0; i < LOOKBACK && at.before != null && at.store != null && !mayAlias(at.store, load); i++) {
            at = at.before;
        }
        return at;
    }

    /** Two owners can name one field. */
    private static boolean mayAlias(Inst store, Inst load) {
        if (store.payload() instanceof Member field && load.payload() instanceof Member other) {
            return field.name().equals(other.name());
        }
        return Objects.equals(store.payload(), load.payload());
    }

    private boolean forward(@Nullable Inst store, Inst load) {
        if (store == null
                || store.operandCount() != load.operandCount() + 1
                || !Objects.equals(store.payload(), load.payload())
                || !readsSameAs(load, store)) {
            return false;
        }
        Value value = store.operand(load.operandCount());
        if (!survivesStore(value, load) || !canReplace(load, value)) {
            return false;
        }
        int keeping =
                !Costs.isStacked(value) ? 0 : load.previous() == store ? -1 : 1 + Costs.store(value.type(), function);
        int gain = treePrice(load) - keeping - Costs.push(value) * load.useCount();
        if (gain > 0) {
            replace(load, value);
            context.changed(function, gain);
        }
        return gain > 0;
    }

    private static boolean survivesStore(Value value, Inst load) {
        if (!value.type().equals(Type.INT)) {
            return true;
        }
        return load.op() == Op.ARRAY_LOAD
                ? load.element() == Element.INT
                : Range.of(value).isWithin(Range.ofDescriptor(load.member().descriptor()));
    }

    private boolean findRepeat(Inst inst, @Nullable Memory seen) {
        Inst original = table.get(new Key(inst, seen));
        if (original == null
                || !readsSameAs(inst, original)
                || !reach.covers(Gvn.Reach.after(original), inst.block())
                || !canReplace(inst, original)) {
            return false;
        }
        if (inst.onlyUse() != null) {
            originals[inst.id()] = original;
            repeats.add(inst);
        } else {
            context.changed(function, treePrice(inst));
            replace(inst, original);
        }
        return true;
    }

    /** Is each operand the earlier instruction's, or a repeat of that which would go along with this one? */
    private boolean readsSameAs(Inst inst, Inst earlier) {
        for (int i = 0; i < inst.operandCount(); i++) {
            Value operand = inst.operand(i);
            Value other = earlier.operand(i);
            if (!operand.sameAs(other) && !(isRepeat(operand) && numberOf(operand) == numberOf(other))) {
                return false;
            }
        }
        return true;
    }

    private static boolean canReplace(Inst inst, Value other) {
        return inst.annotations() == null
                && !Edits.feedsMonitor(inst)
                && !Edits.feedsMonitor(other)
                && Demands.areMetBy(inst, other.type());
    }

    private boolean isRepeat(Value value) {
        return value instanceof Inst && originals[value.id()] != null && value.onlyUse() != null;
    }

    private Value numberOf(Value value) {
        Inst original = value instanceof Inst ? originals[value.id()] : null;
        return original == null ? value : original;
    }

    private void replaceWhatPays() {
        Map<Value, List<Inst>> byOriginal = new LinkedHashMap<>();
        for (Inst repeat : repeats) {
            byOriginal
                    .computeIfAbsent(numberOf(repeat), original -> new ArrayList<>())
                    .add(repeat);
        }
        List<Value> order = new ArrayList<>(byOriginal.keySet());
        for (int i = order.size() - 1; i >= 0; i--) {
            Value original = order.get(i);
            List<Inst> group = Objects.requireNonNull(byOriginal.get(original));
            group.removeIf(repeat -> !repeat.isPlaced());
            int gain = Costs.isStacked(original) ? -1 - Costs.store(original.type(), function) : 0;
            for (Inst repeat : group) {
                gain += treePrice(repeat) - Costs.push(original);
            }
            if (gain > 0) {
                context.changed(function, gain);
                group.forEach(repeat -> replace(repeat, original));
            }
        }
    }

    private int treePrice(Inst root) {
        int price = 0;
        for (Inst inst : tree(root)) {
            price += Prices.of(inst);
            for (int i = 0; i < inst.operandCount(); i++) {
                price += isRepeat(inst.operand(i)) ? 0 : Costs.push(inst.operand(i));
            }
        }
        return price;
    }

    /** The instruction and the repeats that are computed just for it. */
    private List<Inst> tree(Inst root) {
        List<Inst> tree = new ArrayList<>(4);
        tree.add(root);
        for (int at = 0; at < tree.size(); at++) {
            for (Value operand : tree.get(at).operands()) {
                if (isRepeat(operand)) {
                    tree.add((Inst) operand);
                }
            }
        }
        return tree;
    }

    private void replace(Inst root, Value value) {
        List<Inst> tree = tree(root);
        root.replaceUsesWith(value);
        for (Inst inst : tree) {
            inst.remove();
        }
    }
}
