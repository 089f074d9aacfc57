package dev.phin.codegen.regalloc;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Constant;
import dev.phin.ir.Lifetimes;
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
public final class DeadSlotClearing {
    /** Stands for a slot that holds different registers on different paths. */
    private static final Object SEVERAL = new Object();

    private final MachineFunction function;
    private final BitSet[] liveIn;
    private final BitSet[] exposedIn;

    private final @Nullable Contents[] contentsIn;

    /** For each release of a slot of the input, our slots that are dead and exposed after it. */
    private final IdentityHashMap<MachineInst, BitSet> clearable = new IdentityHashMap<>(4);

    /** What the slots hold at some point, on all the paths to it. */
    private static final class Contents {
        final @Nullable Object[] holders;
        final BitSet dirty;

        /** HotSpot keeps what is in a slot only while every path has left a reference there. */
        final BitSet references;

        /** The {@link Register#homes} of any object that a slot may hold, and those that its contents have on all paths. */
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

        void store(int slot, VirtualRegister register, boolean isObject) {
            for (int i = slot; i < slot + register.type.size(); i++) {
                holders[i] = register;
                dirty.set(i, register.isTransient && isObject);
                references.set(i, !register.type.isPrimitive());
                someHomes[i] = isObject ? register.homes : 0;
                commonHomes[i] = register.homes;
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
    private final Set<MachineInst> chances = Collections.newSetFromMap(new IdentityHashMap<>());

    private DeadSlotClearing(MachineFunction function) {
        this.function = function;
        int count = function.blocks.size();
        liveIn = new BitSet[count];
        exposedIn = new BitSet[count];
        contentsIn = new Contents[count];
        for (int i = 0; i < count; i++) {
            liveIn[i] = new BitSet();
            exposedIn[i] = new BitSet();
        }
    }

    public static void insert(MachineFunction function) {
        long[] homes = new long[function.slots];
        for (VirtualRegister register : function.registers) {
            if (register.web != null && !register.type.isPrimitive()) {
                int slot = register.slot();
                boolean isMixed = homes[slot] != 0 && homes[slot] != register.homes;
                homes[slot] = register.homes == 0 ? Long.MIN_VALUE : register.homes;
                if (register.hasRelease
                        || register.isTransient
                        || isMixed
                        || (function.releasesSlots && register.homes != 0)) {
                    new DeadSlotClearing(function).run();
                    return;
                }
            }
        }
    }

    private void run() {
        List<MachineBlock> blocks = function.blocks;
        for (boolean changed = true; changed; ) {
            changed = false;
            chances.clear();
            for (int i = blocks.size() - 1; i >= 0; i--) {
                changed |= lookAhead(blocks.get(i));
            }
        }
        Contents entry = new Contents(function.slots);
        for (VirtualRegister parameter : function.parameters()) {
            entry.store(parameter.slot(), parameter, true);
        }
        contentsIn[0] = entry;
        for (boolean changed = true; changed; ) {
            changed = false;
            for (MachineBlock block : blocks) {
                changed |= sweep(block, false);
            }
        }
        for (MachineBlock block : blocks) {
            sweep(block, true);
            block.loadedSlots = liveIn[block.index];
        }
    }

    /** Solves a block backward. Returns whether that changed what a later block in the order has already used. */
    private boolean lookAhead(MachineBlock block) {
        BitSet live = new BitSet();
        BitSet exposed = new BitSet();
        for (MachineInst insn = block.exit; insn != block.head; insn = insn.previous) {
            for (MachineEdge edge : insn.edges) {
                live.or(liveIn[edge.to.index]);
                exposed.or(exposedIn[edge.to.index]);
                if (!edge.isForward() && edge.caught == null) {
                    exposed.set(0, function.slots);
                }
            }
            if (insn.kind == MachineInst.Kind.STORE) {
                live.clear(insn.slot, insn.slot + insn.pops);
                exposed.clear(insn.slot, insn.slot + insn.pops);
            } else if (insn.slot >= 0) {
                if (!live.get(insn.slot) && exposed.get(insn.slot) && !insn.type.isPrimitive()) {
                    chances.add(insn);
                }
                if (insn.kind != MachineInst.Kind.RELEASE) {
                    live.set(insn.slot, insn.slot + insn.type.size());
                }
            } else if (insn.kind == MachineInst.Kind.RELEASE) {
                BitSet slots = (BitSet) exposed.clone();
                slots.andNot(live);
                clearable.put(insn, slots);
            } else if (insn.kind == MachineInst.Kind.INST
                    && Lifetimes.mayCollect(insn.inst().op())) {
                exposed.set(0, function.slots);
            }
        }
        // Frames name these, even where no load is left.
        for (VirtualRegister register : block.liveIn) {
            if (!register.type.isReference()) {
                live.set(register.slot(), register.slot() + register.type.size());
            }
        }
        boolean changed = !live.equals(liveIn[block.index]) || !exposed.equals(exposedIn[block.index]);
        liveIn[block.index] = live;
        exposedIn[block.index] = exposed;
        return changed && block.isLoopHeader();
    }

    /** Solves a block forward, and inserts the stores if asked to. Returns whether an earlier block is affected. */
    private boolean sweep(MachineBlock block, boolean inserting) {
        Contents now = new Contents(Objects.requireNonNull(contentsIn[block.index]));
        BitSet dirty = now.dirty;
        dirty.and(now.references);
        for (VirtualRegister register : block.liveIn) {
            int slot = register.slot();
            boolean wasDirty = dirty.get(slot) && register.block != block;
            now.store(slot, register, true);
            dirty.set(slot, register.block == block ? register.isTransient : wasDirty);
        }
        MachineInst first = block.first();
        for (int slot = now.references.nextSetBit(0); slot >= 0; slot = now.references.nextSetBit(slot + 1)) {
            // Where the paths hold the objects of different slots, the input may well have had none on some path.
            if (now.someHomes[slot] != 0 && now.commonHomes[slot] == 0) {
                dirty.set(slot);
            }
            if (dirty.get(slot) && !liveIn[block.index].get(slot) && exposedIn[block.index].get(slot)) {
                clear(slot, first, now, inserting);
            }
        }
        boolean changed = false;
        for (MachineInst insn = first, next; insn != block.head; insn = next) {
            next = insn.next;
            if (insn.kind == MachineInst.Kind.STORE) {
                now.store(insn.slot, insn.register(), !storesLiteral(insn));
            } else if (insn.kind == MachineInst.Kind.RELEASE && insn.register == null) {
                releaseSlot(insn, now, inserting);
            } else if (insn.kind == MachineInst.Kind.RELEASE
                    && now.references.get(insn.slot)
                    && (now.holders[insn.slot] == insn.register || now.holders[insn.slot] == SEVERAL)) {
                dirty.set(insn.slot);
            }
            if (insn.slot >= 0 && dirty.get(insn.slot) && chances.contains(insn)) {
                clear(insn.slot, next, now, inserting);
            }
            for (MachineEdge edge : insn.edges) {
                changed |= uses(edge.to, now) && edge.to.index <= block.index;
            }
        }
        return changed;
    }

    private void releaseSlot(MachineInst release, Contents now, boolean inserting) {
        for (int slot = now.references.nextSetBit(0); slot >= 0; slot = now.references.nextSetBit(slot + 1)) {
            if ((now.someHomes[slot] & 1L << release.amount) != 0) {
                now.dirty.set(slot);
                if (Objects.requireNonNull(clearable.get(release)).get(slot)) {
                    clear(slot, release.next, now, inserting);
                }
            }
        }
    }

    private static boolean storesLiteral(MachineInst store) {
        return store.previous.kind == MachineInst.Kind.PUSH;
    }

    private void clear(int slot, MachineInst place, Contents now, boolean inserting) {
        if (inserting) {
            MachineInst.push(Constant.Null.NULL).before(place);
            MachineInst store = new MachineInst(MachineInst.Kind.STORE, 1, 0).before(place);
            store.type = Type.NULL;
            store.slot = slot;
        }
        now.holders[slot] = null;
        now.someHomes[slot] = 0;
        now.dirty.clear(slot);
    }

    private boolean uses(MachineBlock to, Contents now) {
        Contents known = contentsIn[to.index];
        if (known == null) {
            contentsIn[to.index] = new Contents(now);
        }
        return known == null || known.merge(now);
    }
}
