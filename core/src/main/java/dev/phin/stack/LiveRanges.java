package dev.phin.stack;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where locals are live, by walking back from each use to the definition. */
final class LiveRanges {
    private final List<Chunk> chunks;

    /** By chunk index: how far into the chunk the current local is needed; 0 if not at all. */
    private final int[] reach;

    private final int[] touched;
    /** By chunk index: where its incoming links start in the two arrays below, which a walk reads much faster. */
    private final int[] firstLink;

    private final int[] sources;
    private final int[] reaches;
    private int count;
    private int visits;

    private LiveRanges(List<Chunk> chunks) {
        this.chunks = chunks;
        reach = new int[chunks.size()];
        touched = new int[chunks.size()];
        firstLink = new int[chunks.size() + 1];
        for (Chunk chunk : chunks) {
            firstLink[chunk.index + 1] = firstLink[chunk.index] + chunk.incoming.size();
        }
        sources = new int[firstLink[chunks.size()]];
        reaches = new int[sources.length];
        for (Chunk chunk : chunks) {
            for (int i = 0; i < chunk.incoming.size(); i++) {
                sources[firstLink[chunk.index] + i] = chunk.incoming.get(i).from.index;
                reaches[firstLink[chunk.index] + i] = chunk.incoming.get(i).reach();
            }
        }
    }

    /** Gives every step its position, and every local that needs a slot its ranges. */
    static LiveRanges compute(Method method) {
        // Each local's uses are a list through `sites`: the next entry, the chunk's index and how far it is needed.
        int[] sites = new int[48];
        int size = 3;
        int position = 0;
        for (Chunk chunk : method.chunks) {
            Step step = chunk.head;
            do {
                step.position = position;
                position += 2;
                if (step.kind == Step.Kind.LOAD || step.kind == Step.Kind.HOLD) {
                    sites = addSite(sites, size, step.local(), chunk, step.position);
                    size += 3;
                }
                step = step.next;
            } while (step != chunk.head);
            for (Link link : chunk.outgoing) {
                for (Move move : link.moves) {
                    if (move.source != null) {
                        sites = addSite(sites, size, move.source, chunk, link.reach());
                        size += 3;
                    }
                }
            }
        }
        LiveRanges solver = new LiveRanges(method.chunks);
        for (Local local : method.locals) {
            if (local.needsSlot()) {
                for (int site = local.lastSite; site != 0; site = sites[site]) {
                    solver.need(sites[site + 1], sites[site + 2]);
                }
                if (!solver.solve(local, local.store == null ? local.chunk.start() : local.store.position, null)) {
                    throw new IllegalStateException(local.value + " is used on a path that does not define it");
                }
            }
        }
        return solver;
    }

    private static int[] addSite(int[] sites, int at, Local local, Chunk chunk, int until) {
        int[] room = at + 3 <= sites.length ? sites : Arrays.copyOf(sites, 2 * sites.length);
        room[at] = local.lastSite;
        room[at + 1] = chunk.index;
        room[at + 2] = until;
        local.lastSite = at;
        return room;
    }

    /**
     * Gives ranges to a new local that is defined at a position and feeds some moves. Fails if that position does not
     * lie on every path to them, or if the ranges would overlap those to avoid.
     */
    boolean tryDefining(Local local, int position, List<Move> moves, Ranges avoid) {
        for (Move move : moves) {
            need(move.link.from.index, move.link.reach());
        }
        return solve(local, position, avoid);
    }

    /** How many chunks all walks together have visited. */
    int visits() {
        return visits;
    }

    private void need(int chunk, int until) {
        if (reach[chunk] == 0) {
            touched[count++] = chunk;
        }
        reach[chunk] = Math.max(reach[chunk], until);
    }

    private boolean solve(Local local, int defined, @Nullable Ranges avoid) {
        boolean fits = walk(local, defined, avoid);
        Ranges ranges = new Ranges();
        ranges.add(defined, defined + 1);
        Arrays.sort(touched, 0, count);
        for (int i = 0; i < count && fits; i++) {
            Chunk chunk = chunks.get(touched[i]);
            ranges.add(chunk == local.chunk ? defined : chunk.start(), reach[chunk.index]);
        }
        fits = fits && (avoid == null || !avoid.overlaps(ranges));
        for (int i = 0; i < count; i++) {
            reach[touched[i]] = 0;
            if (fits && touched[i] != local.chunk.index) {
                chunks.get(touched[i]).liveIn.add(local);
            }
        }
        if (local.isPhi()) {
            local.chunk.liveIn.add(local);
        }
        visits += count;
        count = 0;
        local.ranges = ranges;
        return fits;
    }

    private boolean walk(Local local, int defined, @Nullable Ranges avoid) {
        int home = local.chunk.index;
        for (int i = 0; i < count; i++) {
            int chunk = touched[i];
            if (chunk == home) {
                continue;
            }
            if (firstLink[chunk] == firstLink[chunk + 1]
                    || (avoid != null && avoid.overlaps(chunks.get(chunk).start(), reach[chunk]))) {
                return false;
            }
            for (int link = firstLink[chunk]; link < firstLink[chunk + 1]; link++) {
                if (sources[link] == home && reaches[link] <= defined) {
                    return false;
                }
                need(sources[link], reaches[link]);
            }
        }
        return true;
    }
}
