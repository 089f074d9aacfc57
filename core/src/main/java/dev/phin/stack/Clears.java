package dev.phin.stack;

import dev.phin.ir.Constant;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stores null where a slot would otherwise keep an object that the input had let go of, or never held in a slot.
 *
 * <p>A slot is cleared at the first point where it is dirty (holds such an object), dead, and exposed (a call, an
 * allocation or a loop can follow before it is overwritten).
 */
final class Clears {
    /** Stands for a slot that holds different locals on different paths. */
    private static final Object SEVERAL = new Object();

    private final Method method;
    private final BitSet[] liveIn;
    private final BitSet[] exposedIn;
    private final BitSet[] dirtyIn;
    private final @Nullable Object[][] holdersIn;

    /** The loads and releases after which their slot is dead and exposed. */
    private final Set<Step> chances = Collections.newSetFromMap(new IdentityHashMap<>());

    private Clears(Method method) {
        this.method = method;
        int count = method.chunks.size();
        liveIn = new BitSet[count];
        exposedIn = new BitSet[count];
        dirtyIn = new BitSet[count];
        holdersIn = new Object[count][];
        for (int i = 0; i < count; i++) {
            liveIn[i] = new BitSet();
            exposedIn[i] = new BitSet();
            dirtyIn[i] = new BitSet();
        }
    }

    static void insert(Method method) {
        for (Local local : method.locals) {
            if (local.web != null && (local.hasRelease || local.isTransient)) {
                new Clears(method).run();
                return;
            }
        }
    }

    private void run() {
        List<Chunk> chunks = method.chunks;
        for (boolean changed = true; changed; ) {
            changed = false;
            chances.clear();
            for (int i = chunks.size() - 1; i >= 0; i--) {
                changed |= lookAhead(chunks.get(i));
            }
        }
        @Nullable Object[] holders = new Object[method.slots];
        for (Local parameter : method.parameters()) {
            holders[parameter.slot()] = parameter;
            dirtyIn[0].set(parameter.slot(), parameter.isTransient);
        }
        holdersIn[0] = holders;
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Chunk chunk : chunks) {
                changed |= sweep(chunk, false);
            }
        }
        for (Chunk chunk : chunks) {
            sweep(chunk, true);
            chunk.loadedSlots = liveIn[chunk.index];
        }
    }

    /** Solves a chunk backward. Returns whether that changed what a later chunk in the order has already used. */
    private boolean lookAhead(Chunk chunk) {
        BitSet live = new BitSet();
        BitSet exposed = new BitSet();
        for (Step step = chunk.exit; step != chunk.head; step = step.previous) {
            for (Link link : step.links) {
                live.or(liveIn[link.to.index]);
                exposed.or(exposedIn[link.to.index]);
                if (!link.isForward() && link.caught == null) {
                    exposed.set(0, method.slots);
                }
            }
            if (step.kind == Step.Kind.STORE) {
                live.clear(step.slot, step.slot + step.pops);
                exposed.clear(step.slot, step.slot + step.pops);
            } else if (step.slot >= 0) {
                if (!live.get(step.slot) && exposed.get(step.slot) && !step.type.isPrimitive()) {
                    chances.add(step);
                }
                if (step.kind != Step.Kind.RELEASE) {
                    live.set(step.slot, step.slot + step.type.size());
                }
            } else if (step.kind == Step.Kind.INST && mayCollect(step.inst().op())) {
                exposed.set(0, method.slots);
            }
        }
        // Frames name these, even where no load is left.
        for (Local local : chunk.liveIn) {
            if (!local.type.isReference()) {
                live.set(local.slot(), local.slot() + local.type.size());
            }
        }
        boolean changed = !live.equals(liveIn[chunk.index]) || !exposed.equals(exposedIn[chunk.index]);
        liveIn[chunk.index] = live;
        exposedIn[chunk.index] = exposed;
        return changed && chunk.isLoopHeader();
    }

    private static boolean mayCollect(Op op) {
        return op.isCall() || op == Op.NEW || op == Op.NEW_ARRAY || op == Op.MONITOR_ENTER;
    }

    /** Solves a chunk forward, and inserts the stores if asked to. Returns whether an earlier chunk is affected. */
    private boolean sweep(Chunk chunk, boolean inserting) {
        @Nullable Object[] holders = holdersIn[chunk.index].clone();
        BitSet dirty = (BitSet) dirtyIn[chunk.index].clone();
        for (Local local : chunk.liveIn) {
            holders[local.slot()] = local;
            if (local.chunk == chunk) {
                dirty.set(local.slot(), local.isTransient);
            }
        }
        Step first = chunk.first();
        for (int slot = dirty.nextSetBit(0); slot >= 0; slot = dirty.nextSetBit(slot + 1)) {
            if (!liveIn[chunk.index].get(slot) && exposedIn[chunk.index].get(slot)) {
                clear(slot, first, holders, dirty, inserting);
            }
        }
        boolean changed = false;
        for (Step step = first, next; step != chunk.head; step = next) {
            next = step.next;
            if (step.kind == Step.Kind.STORE) {
                Arrays.fill(holders, step.slot, step.slot + step.pops, step.local);
                dirty.set(step.slot, step.slot + step.pops, step.local().isTransient && !storesLiteral(step));
            } else if (step.kind == Step.Kind.RELEASE
                    && (holders[step.slot] == step.local || holders[step.slot] == SEVERAL)) {
                dirty.set(step.slot);
            }
            if (step.slot >= 0 && dirty.get(step.slot) && chances.contains(step)) {
                clear(step.slot, next, holders, dirty, inserting);
            }
            for (Link link : step.links) {
                changed |= flow(link.to, holders, dirty) && link.to.index <= chunk.index;
            }
        }
        return changed;
    }

    private static boolean storesLiteral(Step store) {
        return store.previous.kind == Step.Kind.PUSH;
    }

    private void clear(int slot, Step place, @Nullable Object[] holders, BitSet dirty, boolean inserting) {
        if (inserting) {
            Step.push(Constant.Null.NULL).before(place);
            Step store = new Step(Step.Kind.STORE, 1, 0).before(place);
            store.type = Type.NULL;
            store.slot = slot;
        }
        holders[slot] = null;
        dirty.clear(slot);
    }

    private boolean flow(Chunk to, @Nullable Object[] holders, BitSet dirty) {
        BitSet known = dirtyIn[to.index];
        int before = known.cardinality();
        known.or(dirty);
        boolean changed = known.cardinality() != before;
        @Nullable Object[] merged = holdersIn[to.index];
        if (merged == null) {
            holdersIn[to.index] = holders.clone();
            return true;
        }
        for (int slot = 0; slot < merged.length; slot++) {
            Object holder = holders[slot];
            if (holder != null && !holder.equals(merged[slot]) && merged[slot] != SEVERAL) {
                merged[slot] = merged[slot] == null ? holder : SEVERAL;
                changed = true;
            }
        }
        return changed;
    }
}
