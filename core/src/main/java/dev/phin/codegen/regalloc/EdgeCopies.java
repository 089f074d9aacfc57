package dev.phin.codegen.regalloc;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.Move;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns the moves that remain into loads and stores. Edges that need the same ones share them. */
public final class EdgeCopies {
    private EdgeCopies() {}

    /** Returns whether it added blocks. */
    public static boolean insert(MachineFunction function) {
        boolean added = false;
        for (MachineBlock target : function.blocks) {
            if (!target.isLanding
                    && !target.incoming.isEmpty()
                    && !target.incoming.getFirst().moves.isEmpty()) {
                added |= insertInto(target);
            }
        }
        return added;
    }

    private static boolean insertInto(MachineBlock target) {
        Map<Object, List<MachineEdge>> alike = new LinkedHashMap<>();
        for (MachineEdge edge : target.incoming) {
            List<Object> key = new ArrayList<>();
            for (Move move : copies(edge)) {
                key.add(move.target);
                key.add(move.key());
            }
            if (!key.isEmpty()) {
                key.add(edge.line);
                Object group = target.stackParams.isEmpty() ? key : edge;
                alike.putIfAbsent(group, new ArrayList<>());
                Objects.requireNonNull(alike.get(group)).add(edge);
            }
        }
        boolean added = false;
        for (List<MachineEdge> edges : alike.values()) {
            MachineEdge first = edges.getFirst();
            MachineBlock holder = first.from;
            if (edges.size() > 1 || first.isCritical()) {
                holder = MachineBlock.onEdge(first);
                for (MachineEdge edge : edges.subList(1, edges.size())) {
                    holder.admit(edge);
                }
                noteLive(holder, first, target);
                added = true;
            }
            emit(copies(first), holder.exit);
        }
        return added;
    }

    private static List<Move> copies(MachineEdge edge) {
        List<Move> copies = new ArrayList<>();
        for (Move move : edge.moves) {
            if (move.source == null || move.source.slot() != move.target.slot()) {
                copies.add(move);
            }
        }
        return copies;
    }

    private static void noteLive(MachineBlock holder, MachineEdge edge, MachineBlock target) {
        List<Move> copies = copies(edge);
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
    private static void emit(List<Move> copies, MachineInst exit) {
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
                MachineInst.store(move.target).before(exit);
            }
        }
        for (int i = waiting.size() - 1; i >= 0; i--) {
            MachineInst.store(waiting.get(i).target).before(exit);
        }
    }
}
