package dev.phin.codegen.mir;

import dev.phin.ir.Block;
import dev.phin.ir.Inst;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trace as a ring of instructions: entered at the top, and left at its exit or by an exception. */
public final class MachineBlock {
    /** Where it starts in the IR. A block that lowering adds on an edge names the edge's source. */
    public final Block irBlock;

    public final MachineInst head = MachineInst.marker();
    public final MachineInst exit = new MachineInst(MachineInst.Kind.GOTO, 0, 0).before(head);

    /** The instructions ahead of the exit, and what the exit takes from the stack. */
    public final List<Inst> body = new ArrayList<>();

    public Value[] exitOperands = {};

    /** Every edge out of it: of the exit, and of instructions that throw. */
    public final List<MachineEdge> outgoing = new ArrayList<>(2);

    public final List<MachineEdge> incoming = new ArrayList<>(2);

    /** The parameters that arrive on the stack, the lowest first. */
    public List<Param> stackParams = List.of();

    /** The registers that hold a needed value at its start. Of two in one slot, the later counts. */
    public final List<VirtualRegister> liveIn = new ArrayList<>();

    /** If {@code DeadSlotClearing} has run: the slots that a load still needs. It may have emptied any other. */
    public @Nullable BitSet loadedSlots;

    public boolean isLanding;

    /** The line of the pushes at its end; see {@link dev.phin.ir.Edge#line}. */
    public int tailLine = Inst.NO_LINE;

    /** Layout prefers the lower. */
    public int rank;

    /** Grows along every edge that does not close a loop. */
    public int depth;

    /** Its place in the current order; in finished code, that of its first instruction. */
    public int index;

    /** In finished code: does a jump or an exception lead here? */
    public boolean isTarget;

    public MachineBlock(Block irBlock, int rank, int depth) {
        this.irBlock = irBlock;
        this.rank = rank;
        this.depth = depth;
    }

    /** Adds a block that will hold the code of an edge, which it takes over. */
    public static MachineBlock onEdge(MachineEdge edge) {
        MachineBlock from = edge.from;
        MachineBlock to = edge.to;
        boolean fallsThrough = !edge.isForward() || from.exit.edges[from.exit.edges.length - 1] == edge;
        MachineBlock middle = new MachineBlock(
                from.irBlock,
                fallsThrough ? from.rank + 1 : to.rank - 1,
                edge.isForward() ? to.depth - 1 : from.depth + 1);
        middle.setExits(new MachineEdge(middle, to, null, edge.arguments));
        middle.tailLine = edge.line;
        middle.admit(edge);
        return middle;
    }

    /** Makes an edge lead to this block, which was added on an edge like it. */
    public void admit(MachineEdge edge) {
        int deeper = edge.from.depth + 1;
        int target = exit.edges[0].to.depth;
        depth = edge.isForward() || depth < target ? target - 1 : Math.max(depth, deeper);
        edge.to = this;
        edge.arguments = MachineEdge.NO_ARGUMENTS;
    }

    public void setExits(MachineEdge... edges) {
        exit.edges = edges;
        Collections.addAll(outgoing, edges);
    }

    /** The first instruction of the code that pushes the exit's operands; null if some are there before the block. */
    public @Nullable MachineInst startOfExit() {
        MachineInst insn = exit;
        for (int above = insn.pops; above > 0; above += insn.pops - insn.pushes) {
            insn = insn.previous;
            if (insn == head || insn.pushes > above) {
                return null;
            }
        }
        return insn;
    }

    public MachineInst first() {
        return head.next;
    }

    public boolean isLoopHeader() {
        for (MachineEdge edge : incoming) {
            if (!edge.isForward()) {
                return true;
            }
        }
        return false;
    }

    public int start() {
        return head.position;
    }

    public int end() {
        return exit.position + 2;
    }
}
