package dev.phin.stack;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Orders the chunks so that as many as possible fall through. A chunk waits for all its predecessors but those that
 * close a loop, so no jump goes backward unless it has to. Otherwise, and wherever the method is to stay
 * readable, the order of the input stays.
 */
final class Layout {
    private static final Comparator<Chunk> BY_RANK = new Comparator<>() {
        @Override
        public int compare(Chunk a, Chunk b) {
            return a.rank != b.rank ? Integer.compare(a.rank, b.rank) : Integer.compare(a.index, b.index);
        }
    };

    private Layout() {}

    /** The chunks that the entry reaches, with their indexes and incoming links made anew. */
    static List<Chunk> order(Method method, Chunk entry) {
        List<Chunk> all = reachable(entry);
        if (all.size() == 1) {
            return all;
        }
        int[] waitsFor = new int[all.size()];
        for (Chunk chunk : all) {
            for (Link link : chunk.outgoing) {
                waitsFor[link.to.index] += link.isForward() ? 1 : 0;
            }
        }
        List<Chunk> order = new ArrayList<>(all.size());
        PriorityQueue<Chunk> ready = new PriorityQueue<>(BY_RANK);
        for (Chunk chunk = entry; chunk != null; ) {
            order.add(chunk);
            waitsFor[chunk.index] = -1;
            for (Link link : chunk.outgoing) {
                link.to.incoming.add(link);
                if (link.isForward() && --waitsFor[link.to.index] == 0) {
                    ready.add(link.to);
                }
            }
            chunk = method.staysReadable() ? null : readySuccessor(chunk, waitsFor);
            while (!ready.isEmpty() && (chunk == null || waitsFor[chunk.index] < 0)) {
                chunk = ready.poll();
            }
            chunk = chunk != null && waitsFor[chunk.index] < 0 ? null : chunk;
        }
        for (int i = 0; i < order.size(); i++) {
            order.get(i).index = i;
        }
        return order;
    }

    private static @Nullable Chunk readySuccessor(Chunk chunk, int[] waitsFor) {
        Chunk best = null;
        if (chunk.exit.kind == Step.Kind.GOTO || chunk.exit.kind == Step.Kind.BRANCH) {
            for (Link link : chunk.exit.links) {
                if (waitsFor[link.to.index] == 0 && (best == null || link.to.rank <= best.rank)) {
                    best = link.to;
                }
            }
        }
        return best;
    }

    private static List<Chunk> reachable(Chunk entry) {
        List<Chunk> all = new ArrayList<>();
        entry.index = 0;
        all.add(entry);
        for (int i = 0; i < all.size(); i++) {
            Chunk chunk = all.get(i);
            chunk.incoming.clear();
            for (Link link : chunk.outgoing) {
                Chunk to = link.to;
                if (to.index >= all.size() || all.get(to.index) != to) {
                    to.index = all.size();
                    all.add(to);
                }
            }
        }
        return all;
    }
}
