package dev.phin.stack;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns the moves that remain into loads and stores. Links that need the same ones share them. */
final class EdgeCopies {
    private EdgeCopies() {}

    /** Returns whether it added chunks. */
    static boolean insert(Method method) {
        boolean added = false;
        for (Chunk target : method.chunks) {
            if (!target.isLanding
                    && !target.incoming.isEmpty()
                    && !target.incoming.getFirst().moves.isEmpty()) {
                added |= insertInto(target);
            }
        }
        return added;
    }

    private static boolean insertInto(Chunk target) {
        Map<Object, List<Link>> alike = new LinkedHashMap<>();
        for (Link link : target.incoming) {
            List<Object> key = new ArrayList<>();
            for (Move move : copies(link)) {
                key.add(move.target);
                key.add(move.key());
            }
            if (!key.isEmpty()) {
                key.add(link.line);
                Object group = target.stackParams.isEmpty() ? key : link;
                alike.putIfAbsent(group, new ArrayList<>());
                Objects.requireNonNull(alike.get(group)).add(link);
            }
        }
        boolean added = false;
        for (List<Link> links : alike.values()) {
            Link first = links.getFirst();
            Chunk holder = first.from;
            if (links.size() > 1 || first.isCritical()) {
                holder = Chunk.onLink(first);
                for (Link link : links.subList(1, links.size())) {
                    holder.admit(link);
                }
                noteLive(holder, first, target);
                added = true;
            }
            emit(copies(first), holder.exit);
        }
        return added;
    }

    private static List<Move> copies(Link link) {
        List<Move> copies = new ArrayList<>();
        for (Move move : link.moves) {
            if (move.source == null || move.source.slot() != move.target.slot()) {
                copies.add(move);
            }
        }
        return copies;
    }

    private static void noteLive(Chunk holder, Link link, Chunk target) {
        List<Move> copies = copies(link);
        holder.liveIn.addAll(target.liveIn);
        for (Move move : copies) {
            holder.liveIn.remove(move.target);
        }
        for (Move move : copies) {
            if (move.source != null) {
                holder.liveIn.add(move.source);
            }
        }
    }

    /** A store that would overwrite another move's source waits, with its value on the stack, until all are read. */
    private static void emit(List<Move> copies, Step exit) {
        BitSet sources = new BitSet();
        for (Move move : copies) {
            if (move.source != null) {
                sources.set(move.source.slot(), move.source.slot() + move.source.type.size());
            }
        }
        List<Move> waiting = new ArrayList<>();
        for (Move move : copies) {
            int slot = move.target.slot();
            move.push().before(exit);
            if (move.source != null) {
                move.source.loads--; // the move has become a load
                move.source.noteCopied();
            }
            if (sources.get(slot) || sources.get(slot + move.target.type.size() - 1)) {
                waiting.add(move);
            } else {
                Step.store(move.target).before(exit);
            }
        }
        for (int i = waiting.size() - 1; i >= 0; i--) {
            Step.store(waiting.get(i).target).before(exit);
        }
    }
}
