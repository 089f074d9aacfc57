package dev.phin.transform.extract;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Lifetimes;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the cell of a demoted variable matters. One for references is emptied, so that it keeps no object that the input
 * had let go of.
 *
 * <p>A cell is dead where no load can follow before a store. The input may drop the object at a release, or where
 * paths meet, so a dead cell is emptied at the first of those, unless it is stored to before the collector can run.
 * That spares the many ways out of a loop a store for each variable.
 */
final class CellLiveness {
    private final List<Block> order;
    private final Dominators dominators;
    private final SpillArrays spillArrays;
    private final List<Inst> releases = new ArrayList<>();

    // These go by block id.
    private final BitSet releasing = new BitSet();
    private final BitSet looping = new BitSet();
    private final BitSet landings = new BitSet();

    private final List<Block> collecting = new ArrayList<>();

    /** The blocks are all of a function, in reverse postorder. */
    CellLiveness(List<Block> order, SpillArrays spillArrays) {
        this.spillArrays = spillArrays;
        this.order = order;
        dominators = new Dominators(order.getFirst().function());
        BitSet past = new BitSet();
        for (Block block : order) {
            past.set(block.id());
            landings.set(block.id(), block.isLanding());
            // The handler that unlocks covers itself, but never goes round.
            Inst thrower = block.thrower();
            boolean unlocks = thrower != null && thrower.op() == Op.MONITOR_EXIT;
            for (int i = 0; i < (unlocks ? block.edges().size() : block.successorCount()); i++) {
                if (past.get(block.successor(i).target().id())) {
                    looping.set(block.id());
                }
            }
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (inst.op() == Op.RELEASE) {
                    releases.add(inst);
                    releasing.set(block.id());
                }
            }
            if (looping.get(block.id()) || mayCollect(block.first(), null)) {
                collecting.add(block);
            }
        }
    }

    /**
     * The instructions ahead of which one cell must be emptied. A block has at most one load, and then one store. Stores
     * that no load reads are deleted.
     *
     * @param atEnd by block id, what the cell holds when the block ends
     */
    List<Inst> places(Map<Block, Inst> loads, Map<Block, Inst> stores, @Nullable Value[] atEnd) {
        BitSet liveIn = reaching(loads.keySet(), stores);
        for (Block block : List.copyOf(stores.keySet())) {
            if (!leadsTo(block, liveIn)) {
                Objects.requireNonNull(stores.remove(block)).remove();
            }
        }
        // What is let go of while it is still needed must die with its last use.
        boolean isOverdue = false;
        for (Inst release : releases) {
            isOverdue |= atEnd[release.block().id()] == release.operand(0) && leadsTo(release.block(), liveIn);
        }
        List<Block> exposing = new ArrayList<>(collecting);
        exposing.removeIf(block -> stores.containsKey(block) && !mayCollect(block.first(), stores.get(block)));
        BitSet exposedIn = reaching(exposing, stores);

        List<Inst> places = new ArrayList<>();
        List<Inst> dead = new ArrayList<>();
        BitSet seen = (BitSet) liveIn.clone();
        loads.forEach((block, load) -> {
            if (stores.containsKey(block) || !leadsTo(block, liveIn)) {
                dead.add(Objects.requireNonNull(load.next()));
            }
        });
        for (Block block : order) {
            if (leadsTo(block, liveIn)) {
                addSuccessors(block, seen, dead);
            }
        }
        while (!dead.isEmpty()) {
            Inst from = dead.removeLast();
            Block block = from.block();
            Inst store = stores.get(block);
            if (!mayCollect(from, store)
                    && (store != null || !(looping.get(block.id()) || leadsTo(block, exposedIn)))) {
                continue;
            }
            boolean merges = !liveIn.get(block.id()) && block.predecessors().size() > 1;
            if (isOverdue || merges || releasing.get(block.id())) {
                places.add(from);
            } else if (store == null) {
                addSuccessors(block, seen, dead);
            }
        }
        return places;
    }

    /**
     * If a handler reads the cell, notes its stores, and which of them may find it unset or emptied.
     *
     * @param blanks the blocks that leave in it a zero or null that only stands in for a value, as on the way to a hub
     */
    void noteStoresForHandlers(Map<Block, Inst> loads, Map<Block, Inst> stores, List<Inst> emptied, Set<Block> blanks) {
        BitSet liveIn = landings.isEmpty() ? landings : reaching(loads.keySet(), stores);
        if (!liveIn.intersects(landings)) {
            return;
        }
        BitSet empty = new BitSet();
        List<Inst> work = new ArrayList<>(emptied);
        work.add(order.getFirst().terminator());
        blanks.forEach(block -> work.add(block.terminator()));
        work.forEach(inst -> empty.set(inst.block().id()));
        while (!work.isEmpty()) {
            Block block = work.removeLast().block();
            if (!stores.containsKey(block) || blanks.contains(block)) {
                addSuccessors(block, empty, work);
            }
        }
        stores.forEach((block, store) -> {
            if (empty.get(block.id()) || !replacesCurrentValue(block, liveIn)) {
                spillArrays.addStoreForHandler(store, empty.get(block.id()));
            }
        });
    }

    /** Is the block an arm of a branch that lies within its handlers' range, and at which the cell is up to date? */
    private boolean replacesCurrentValue(Block block, BitSet liveIn) {
        Block arm = block;
        for (Block before = Traces.previous(arm); before != null; before = Traces.previous(arm)) {
            arm = before;
        }
        Block branch =
                arm.predecessors().size() == 1 ? arm.predecessors().getFirst().source() : null;
        if (branch == null || arm.isLanding() || block.catches().isEmpty() || !leadsTo(branch, liveIn)) {
            return false;
        }
        Block rangeStart = dominators.parent(block.catches().getFirst().target());
        return rangeStart != null && dominators.dominates(rangeStart, branch);
    }

    /** The blocks from whose start one of the given ones is reached before a store. */
    private static BitSet reaching(Collection<Block> goals, Map<Block, Inst> stores) {
        BitSet found = new BitSet();
        List<Block> work = new ArrayList<>(goals);
        work.forEach(block -> found.set(block.id()));
        while (!work.isEmpty()) {
            for (Edge edge : work.removeLast().predecessors()) {
                Block source = edge.source();
                if (!found.get(source.id()) && !stores.containsKey(source)) {
                    found.set(source.id());
                    work.add(source);
                }
            }
        }
        return found;
    }

    private static boolean leadsTo(Block block, BitSet targets) {
        for (int i = 0; i < block.successorCount(); i++) {
            if (targets.get(block.successor(i).target().id())) {
                return true;
            }
        }
        return false;
    }

    private void addSuccessors(Block block, BitSet seen, List<Inst> starts) {
        for (int i = 0; i < block.successorCount(); i++) {
            Block next = block.successor(i).target();
            if (!seen.get(next.id())) {
                seen.set(next.id());
                starts.add(spillArrays.start(next));
            }
        }
    }

    private static boolean mayCollect(@Nullable Inst from, @Nullable Inst until) {
        for (Inst inst = from; inst != null && inst != until; inst = inst.next()) {
            if (Lifetimes.mayCollect(inst.op())) {
                return true;
            }
        }
        return false;
    }
}
