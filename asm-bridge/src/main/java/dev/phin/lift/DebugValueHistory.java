package dev.phin.lift;

import dev.phin.ir.Param;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a debugger would see in the slots on each line of the input. SSA forgets that, since it has no stores. */
final class DebugValueHistory implements Variable.History {
    private record Entry(
            int index,
            boolean isCall,
            Snapshot slots,
            int count,
            @Nullable Entry previous) {}

    /** A line with more has too many values to tell which is right. */
    private static final int MAX_PER_LINE = 64;

    private final Variables variables;
    private final boolean wanted;
    private final Map<Integer, Entry> byLine = new HashMap<>();

    /** For each phi its first argument, which is what the phi comes to if it turns out to be trivial. */
    private final IdentityHashMap<Value, Value> trivial = new IdentityHashMap<>(4);

    /** The line last asked about, as every slot is in turn, and its debug values. */
    private int askedLine = Integer.MIN_VALUE;

    private @Nullable Entry asked;

    DebugValueHistory(Variables variables) {
        this.variables = variables;
        wanted = variables.attach(this);
    }

    boolean areWanted() {
        return wanted;
    }

    void add(int line, int index, boolean isCall, Snapshot slots) {
        Entry last = byLine.get(line);
        if (last == null) {
            byLine.put(line, new Entry(index, isCall, slots, 1, null));
        } else if (last.count <= MAX_PER_LINE && (last.slots != slots || (isCall && !last.isCall))) {
            byLine.put(line, new Entry(index, isCall, slots, last.count + 1, last));
        }
    }

    void addPhi(Param phi, Value firstArgument) {
        if (wanted) {
            trivial.put(phi, firstArgument);
        }
    }

    /** To be called when the trivial phis, and no others, have been removed. */
    void forgetRemainingPhis() {
        for (Iterator<Value> phis = trivial.keySet().iterator(); phis.hasNext(); ) {
            Param phi = (Param) phis.next();
            List<Param> params = phi.block().params();
            if (phi.index() < params.size() && params.get(phi.index()) == phi) {
                phis.remove();
            }
        }
    }

    @Override
    public boolean holds(Variable variable, Value value, int line, boolean atCalls) {
        if (line != askedLine) {
            askedLine = line;
            asked = byLine.get(line);
        }
        Entry last = asked;
        if (last == null || last.count > MAX_PER_LINE) {
            return false;
        }
        int slot = variable.slot();
        boolean found = false;
        for (Entry entry = last; entry != null; entry = entry.previous) {
            Value seen = entry.slots.get(slot);
            boolean matches = seen == value || (seen != null && resolve(seen).sameAs(value));
            if (matches && (!variable.isParameter() || isInScope(variable, entry))) {
                found = true;
            } else if (atCalls && entry.isCall && (variable.isParameter() || isInScope(variable, entry))) {
                return false;
            }
        }
        return found;
    }

    @Override
    public @Nullable BitSet changingSlots(int line, int otherLine) {
        Entry one = byLine.get(line);
        Entry other = byLine.get(otherLine);
        if (one == null || other == null || one.count > MAX_PER_LINE || other.count > MAX_PER_LINE) {
            return null;
        }
        BitSet changing = new BitSet();
        for (Entry last : List.of(one, other)) {
            for (Entry entry = last; entry != null; entry = entry.previous) {
                entry.slots.markDifferences(one.slots, changing);
            }
        }
        return changing;
    }

    private boolean isInScope(Variable variable, Entry entry) {
        return variables.at(variable.slot(), entry.index) == variable;
    }

    private Value resolve(Value value) {
        if (!(value instanceof Param)) {
            return value;
        }
        Value resolved = value;
        int hops = 0;
        for (Value next = trivial.get(value); next != null; next = trivial.get(next)) {
            resolved = next;
            hops++;
        }
        if (hops > 1) {
            trivial.put(value, resolved);
        }
        return resolved;
    }
}
