package dev.phin.stack;

import dev.phin.ir.Constant;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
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

    private final @Nullable Contents[] contentsIn;

    /** For each release of a slot of the input, our slots that are dead and exposed after it. */
    private final IdentityHashMap<Step, BitSet> clearable = new IdentityHashMap<>(4);

    /** What the slots hold at some point, on all the paths to it. */
    private static final class Contents {
        final @Nullable Object[] holders;
        final BitSet dirty;

        /** HotSpot keeps what is in a slot only while every path has left a reference there. */
        final BitSet references;

        /** The {@link Local#homes} of any object that a slot may hold, and those that its contents have on all paths. */
        final long[] someHomes;

        final long[] commonHomes;

        Contents(int slots) {
            holders = new Object[slots];
            dirty = new BitSet();
            references = new BitSet();
            someHomes = new long[slots];
            commonHomes = new long[slots];
        }

        Contents(Contents other) {
            holders = other.holders.clone();
            dirty = (BitSet) other.dirty.clone();
            references = (BitSet) other.references.clone();
            someHomes = other.someHomes.clone();
            commonHomes = other.commonHomes.clone();
        }

        void store(int slot, Local local, boolean isObject) {
            for (int i = slot; i < slot + local.type.size(); i++) {
                holders[i] = local;
                dirty.set(i, local.isTransient && isObject);
                references.set(i, !local.type.isPrimitive());
                someHomes[i] = isObject ? local.homes : 0;
                commonHomes[i] = local.homes;
            }
        }

        /** Returns whether it changed. */
        boolean merge(Contents other) {
            int before = dirty.cardinality() - references.cardinality();
            dirty.or(other.dirty);
            references.and(other.references);
            boolean changed = dirty.cardinality() - references.cardinality() != before;
            for (int slot = references.nextSetBit(0); slot >= 0; slot = references.nextSetBit(slot + 1)) {
                Object holder = other.holders[slot];
                if (holder != null && !holder.equals(holders[slot]) && holders[slot] != SEVERAL) {
                    holders[slot] = holders[slot] == null ? holder : SEVERAL;
                    changed = true;
                }
                changed |= (other.someHomes[slot] & ~someHomes[slot]) != 0
                        || (commonHomes[slot] & ~other.commonHomes[slot]) != 0;
                someHomes[slot] |= other.someHomes[slot];
                commonHomes[slot] &= other.commonHomes[slot];
            }
            return changed;
        }
    }

    /** The loads and releases after which their slot is dead and exposed. */
    private final Set<Step> chances = Collections.newSetFromMap(new IdentityHashMap<>());

    private Clears(Method method) {
        this.method = method;
        int count = method.chunks.size();
        liveIn = new BitSet[count];
        exposedIn = new BitSet[count];
        contentsIn = new Contents[count];
        for (int i = 0; i < count; i++) {
            liveIn[i] = new BitSet();
            exposedIn[i] = new BitSet();
        }
    }

    static void insert(Method method) {
        long[] homes = new long[method.slots];
        for (Local local : method.locals) {
            if (local.web != null && !local.type.isPrimitive()) {
                int slot = local.slot();
                boolean isMixed = homes[slot] != 0 && homes[slot] != local.homes;
                homes[slot] = local.homes == 0 ? Long.MIN_VALUE : local.homes;
                if (local.hasRelease || local.isTransient || isMixed || (method.releasesSlots && local.homes != 0)) {
                    new Clears(method).run();
                    return;
                }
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
        Contents entry = new Contents(method.slots);
        for (Local parameter : method.parameters()) {
            entry.store(parameter.slot(), parameter, true);
        }
        contentsIn[0] = entry;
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
            } else if (step.kind == Step.Kind.RELEASE) {
                BitSet slots = (BitSet) exposed.clone();
                slots.andNot(live);
                clearable.put(step, slots);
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
        Contents now = new Contents(Objects.requireNonNull(contentsIn[chunk.index]));
        BitSet dirty = now.dirty;
        dirty.and(now.references);
        for (Local local : chunk.liveIn) {
            int slot = local.slot();
            boolean wasDirty = dirty.get(slot) && local.chunk != chunk;
            now.store(slot, local, true);
            dirty.set(slot, local.chunk == chunk ? local.isTransient : wasDirty);
        }
        Step first = chunk.first();
        for (int slot = now.references.nextSetBit(0); slot >= 0; slot = now.references.nextSetBit(slot + 1)) {
            // Where the paths hold the objects of different slots, the input may well have had none on some path.
            if (now.someHomes[slot] != 0 && now.commonHomes[slot] == 0) {
                dirty.set(slot);
            }
            if (dirty.get(slot) && !liveIn[chunk.index].get(slot) && exposedIn[chunk.index].get(slot)) {
                clear(slot, first, now, inserting);
            }
        }
        boolean changed = false;
        for (Step step = first, next; step != chunk.head; step = next) {
            next = step.next;
            if (step.kind == Step.Kind.STORE) {
                now.store(step.slot, step.local(), !storesLiteral(step));
            } else if (step.kind == Step.Kind.RELEASE && step.local == null) {
                releaseSlot(step, now, inserting);
            } else if (step.kind == Step.Kind.RELEASE
                    && now.references.get(step.slot)
                    && (now.holders[step.slot] == step.local || now.holders[step.slot] == SEVERAL)) {
                dirty.set(step.slot);
            }
            if (step.slot >= 0 && dirty.get(step.slot) && chances.contains(step)) {
                clear(step.slot, next, now, inserting);
            }
            for (Link link : step.links) {
                changed |= flow(link.to, now) && link.to.index <= chunk.index;
            }
        }
        return changed;
    }

    private void releaseSlot(Step release, Contents now, boolean inserting) {
        for (int slot = now.references.nextSetBit(0); slot >= 0; slot = now.references.nextSetBit(slot + 1)) {
            if ((now.someHomes[slot] & 1L << release.amount) != 0) {
                now.dirty.set(slot);
                if (Objects.requireNonNull(clearable.get(release)).get(slot)) {
                    clear(slot, release.next, now, inserting);
                }
            }
        }
    }

    private static boolean storesLiteral(Step store) {
        return store.previous.kind == Step.Kind.PUSH;
    }

    private void clear(int slot, Step place, Contents now, boolean inserting) {
        if (inserting) {
            Step.push(Constant.Null.NULL).before(place);
            Step store = new Step(Step.Kind.STORE, 1, 0).before(place);
            store.type = Type.NULL;
            store.slot = slot;
        }
        now.holders[slot] = null;
        now.someHomes[slot] = 0;
        now.dirty.clear(slot);
    }

    private boolean flow(Chunk to, Contents now) {
        Contents known = contentsIn[to.index];
        if (known == null) {
            contentsIn[to.index] = new Contents(now);
        }
        return known == null || known.merge(now);
    }
}
