package dev.phin.codegen.regalloc;

import dev.phin.codegen.mir.LiveInterval;
import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.Move;
import dev.phin.codegen.mir.VirtualRegister;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where registers are live, by walking back from each use to the definition. */
public final class LiveIntervals {
    private final List<MachineBlock> blocks;

    /** By block index: how far into the block the current register is needed; 0 if not at all. */
    private final int[] reach;

    private final int[] touched;
    /** By block index: where its incoming edges start in the two arrays below, which a walk reads much faster. */
    private final int[] firstEdge;

    private final int[] sources;
    private final int[] reaches;
    private int count;
    private int visits;

    private LiveIntervals(List<MachineBlock> blocks) {
        this.blocks = blocks;
        reach = new int[blocks.size()];
        touched = new int[blocks.size()];
        firstEdge = new int[blocks.size() + 1];
        for (MachineBlock block : blocks) {
            firstEdge[block.index + 1] = firstEdge[block.index] + block.incoming.size();
        }
        sources = new int[firstEdge[blocks.size()]];
        reaches = new int[sources.length];
        for (MachineBlock block : blocks) {
            for (int i = 0; i < block.incoming.size(); i++) {
                sources[firstEdge[block.index] + i] = block.incoming.get(i).from.index;
                reaches[firstEdge[block.index] + i] = block.incoming.get(i).reach();
            }
        }
    }

    /** Gives every instruction its position, and every register that needs a slot its ranges. */
    public static LiveIntervals compute(MachineFunction function) {
        // Each register's uses are a list through `sites`: the next entry, the block's index and how far it is needed.
        int[] sites = new int[48];
        int size = 3;
        int position = 0;
        for (MachineBlock block : function.blocks) {
            MachineInst insn = block.head;
            do {
                insn.position = position;
                position += 2;
                if (insn.kind == MachineInst.Kind.LOAD || insn.kind == MachineInst.Kind.HOLD) {
                    sites = addSite(sites, size, insn.register(), block, insn.position);
                    size += 3;
                }
                insn = insn.next;
            } while (insn != block.head);
            for (MachineEdge edge : block.outgoing) {
                for (Move move : edge.moves) {
                    if (move.source != null) {
                        sites = addSite(sites, size, move.source, block, edge.reach());
                        size += 3;
                    }
                }
            }
        }
        LiveIntervals solver = new LiveIntervals(function.blocks);
        for (VirtualRegister register : function.registers) {
            if (register.needsSlot()) {
                for (int site = register.lastSite; site != 0; site = sites[site]) {
                    solver.need(sites[site + 1], sites[site + 2]);
                }
                if (!solver.solve(
                        register, register.store == null ? register.block.start() : register.store.position, null)) {
                    throw new IllegalStateException(register.value + " is used on a path that does not define it");
                }
            }
        }
        return solver;
    }

    private static int[] addSite(int[] sites, int at, VirtualRegister register, MachineBlock block, int until) {
        int[] room = at + 3 <= sites.length ? sites : Arrays.copyOf(sites, 2 * sites.length);
        room[at] = register.lastSite;
        room[at + 1] = block.index;
        room[at + 2] = until;
        register.lastSite = at;
        return room;
    }

    /**
     * Gives ranges to a new register that is defined at a position and feeds some moves. Fails if that position does not
     * lie on every path to them, or if the ranges would overlap those to avoid.
     */
    boolean tryDefining(VirtualRegister register, int position, List<Move> moves, LiveInterval avoid) {
        for (Move move : moves) {
            need(move.edge.from.index, move.edge.reach());
        }
        return solve(register, position, avoid);
    }

    /** How many blocks all walks together have visited. */
    int visits() {
        return visits;
    }

    private void need(int block, int until) {
        if (reach[block] == 0) {
            touched[count++] = block;
        }
        reach[block] = Math.max(reach[block], until);
    }

    private boolean solve(VirtualRegister register, int defined, @Nullable LiveInterval avoid) {
        boolean fits = walk(register, defined, avoid);
        LiveInterval ranges = new LiveInterval();
        ranges.add(defined, defined + 1);
        Arrays.sort(touched, 0, count);
        for (int i = 0; i < count && fits; i++) {
            MachineBlock block = blocks.get(touched[i]);
            ranges.add(block == register.block ? defined : block.start(), reach[block.index]);
        }
        fits = fits && (avoid == null || !avoid.overlaps(ranges));
        for (int i = 0; i < count; i++) {
            reach[touched[i]] = 0;
            if (fits && touched[i] != register.block.index) {
                blocks.get(touched[i]).liveIn.add(register);
            }
        }
        if (register.isPhi()) {
            register.block.liveIn.add(register);
        }
        visits += count;
        count = 0;
        register.ranges = ranges;
        return fits;
    }

    private boolean walk(VirtualRegister register, int defined, @Nullable LiveInterval avoid) {
        int home = register.block.index;
        for (int i = 0; i < count; i++) {
            int block = touched[i];
            if (block == home) {
                continue;
            }
            if (firstEdge[block] == firstEdge[block + 1]
                    || (avoid != null && avoid.overlaps(blocks.get(block).start(), reach[block]))) {
                return false;
            }
            for (int edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) {
                if (sources[edge] == home && reaches[edge] <= defined) {
                    return false;
                }
                need(sources[edge], reaches[edge]);
            }
        }
        return true;
    }
}
