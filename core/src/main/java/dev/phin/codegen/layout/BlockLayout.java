package dev.phin.codegen.layout;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Orders the blocks so that as many as possible fall through. A block waits for all its predecessors but those that
 * close a loop, so no jump goes backward unless it has to. Otherwise, and wherever the method is to stay
 * readable, the order of the input stays.
 */
public final class BlockLayout {
    private static final Comparator<MachineBlock> BY_RANK = new Comparator<>() {
        @Override
        public int compare(MachineBlock a, MachineBlock b) {
            return a.rank != b.rank ? Integer.compare(a.rank, b.rank) : Integer.compare(a.index, b.index);
        }
    };

    private BlockLayout() {}

    /** The blocks that the entry reaches, with their indexes and incoming edges made anew. */
    public static List<MachineBlock> order(MachineFunction function, MachineBlock entry) {
        List<MachineBlock> all = reachable(entry);
        if (all.size() == 1) {
            return all;
        }
        int[] waitsFor = new int[all.size()];
        for (MachineBlock block : all) {
            for (MachineEdge edge : block.outgoing) {
                waitsFor[edge.to.index] += edge.isForward() ? 1 : 0;
            }
        }
        List<MachineBlock> order = new ArrayList<>(all.size());
        PriorityQueue<MachineBlock> ready = new PriorityQueue<>(BY_RANK);
        for (MachineBlock block = entry; block != null; ) {
            order.add(block);
            waitsFor[block.index] = -1;
            for (MachineEdge edge : block.outgoing) {
                edge.to.incoming.add(edge);
                if (edge.isForward() && --waitsFor[edge.to.index] == 0) {
                    ready.add(edge.to);
                }
            }
            block = function.staysReadable() ? null : readySuccessor(block, waitsFor);
            while (!ready.isEmpty() && (block == null || waitsFor[block.index] < 0)) {
                block = ready.poll();
            }
            block = block != null && waitsFor[block.index] < 0 ? null : block;
        }
        for (int i = 0; i < order.size(); i++) {
            order.get(i).index = i;
        }
        return order;
    }

    private static @Nullable MachineBlock readySuccessor(MachineBlock block, int[] waitsFor) {
        MachineBlock best = null;
        if (block.exit.kind == MachineInst.Kind.GOTO || block.exit.kind == MachineInst.Kind.BRANCH) {
            for (MachineEdge edge : block.exit.edges) {
                if (waitsFor[edge.to.index] == 0 && (best == null || edge.to.rank <= best.rank)) {
                    best = edge.to;
                }
            }
        }
        return best;
    }

    private static List<MachineBlock> reachable(MachineBlock entry) {
        List<MachineBlock> all = new ArrayList<>();
        entry.index = 0;
        all.add(entry);
        for (int i = 0; i < all.size(); i++) {
            MachineBlock block = all.get(i);
            block.incoming.clear();
            for (MachineEdge edge : block.outgoing) {
                MachineBlock to = edge.to;
                if (to.index >= all.size() || all.get(to.index) != to) {
                    to.index = all.size();
                    all.add(to);
                }
            }
        }
        return all;
    }
}
