package dev.phin.stack;

import dev.phin.ir.Block;
import dev.phin.ir.Inst;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trace as a ring of steps: entered at the top, and left at its exit or by an exception. */
final class Chunk {
    /** Where it starts in the IR. A chunk that lowering adds on an edge names the edge's source. */
    final Block block;

    final Step head = Step.marker();
    final Step exit = new Step(Step.Kind.GOTO, 0, 0).before(head);

    /** The instructions ahead of the exit, and what the exit takes from the stack. */
    final List<Inst> body = new ArrayList<>();

    Value[] exitOperands = {};

    /** Every link out of it: of the exit, and of instructions that throw. */
    final List<Link> outgoing = new ArrayList<>(2);

    final List<Link> incoming = new ArrayList<>(2);

    /** The parameters that arrive on the stack, the lowest first. */
    List<Param> stackParams = List.of();

    /** The locals that hold a needed value at its start. Of two in one slot, the later counts. */
    final List<Local> liveIn = new ArrayList<>();

    /** If {@link Clears} has run: the slots that a load still needs. It may have emptied any other. */
    @Nullable
    BitSet loadedSlots;

    boolean isLanding;

    /** The line of the pushes at its end; see {@link dev.phin.ir.Edge#line}. */
    int tailLine = Inst.NO_LINE;

    /** Layout prefers the lower. */
    int rank;

    /** Grows along every link that does not close a loop. */
    int depth;

    /** Its place in the current order; in finished code, that of its first step. */
    int index;

    /** In finished code: does a jump or an exception lead here? */
    boolean isTarget;

    Chunk(Block block, int rank, int depth) {
        this.block = block;
        this.rank = rank;
        this.depth = depth;
    }

    /** Adds a chunk that will hold the code of a link, which it takes over. */
    static Chunk onLink(Link link) {
        Chunk from = link.from;
        Chunk to = link.to;
        boolean fallsThrough = !link.isForward() || from.exit.links[from.exit.links.length - 1] == link;
        Chunk middle = new Chunk(
                from.block,
                fallsThrough ? from.rank + 1 : to.rank - 1,
                link.isForward() ? to.depth - 1 : from.depth + 1);
        middle.setExits(new Link(middle, to, null, link.arguments));
        middle.tailLine = link.line;
        middle.admit(link);
        return middle;
    }

    /** Makes a link lead to this chunk, which was added on a link like it. */
    void admit(Link link) {
        int deeper = link.from.depth + 1;
        int target = exit.links[0].to.depth;
        depth = link.isForward() || depth < target ? target - 1 : Math.max(depth, deeper);
        link.to = this;
        link.arguments = Link.NO_ARGUMENTS;
    }

    void setExits(Link... links) {
        exit.links = links;
        Collections.addAll(outgoing, links);
    }

    /** The first step of the code that pushes the exit's operands; null if some are there before the chunk. */
    @Nullable
    Step startOfExit() {
        Step step = exit;
        for (int above = step.pops; above > 0; above += step.pops - step.pushes) {
            step = step.previous;
            if (step == head || step.pushes > above) {
                return null;
            }
        }
        return step;
    }

    Step first() {
        return head.next;
    }

    boolean isLoopHeader() {
        for (Link link : incoming) {
            if (!link.isForward()) {
                return true;
            }
        }
        return false;
    }

    int start() {
        return head.position;
    }

    int end() {
        return exit.position + 2;
    }
}
