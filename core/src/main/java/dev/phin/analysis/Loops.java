package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The loops over normal and catch edges, and how they nest, from one depth-first search (Wei, Mao, Zou and Chen). A
 * cycle with several entries is a loop too: its header is the entry that the search met first.
 */
public final class Loops {
    private final @Nullable Block[] enclosing;
    private final boolean[] header;
    private final boolean[] irreducible;
    private final int[] depth;
    /** A block's place on the search's path, from 1; 0 once it is finished, or before it is met. */
    private final int[] onPath;

    /** For a header: its number, and how many loops it stands for. Those inside it have the numbers that follow. */
    private final int[] number;

    private final int[] nestSize;
    private final List<Block> headers = new ArrayList<>(0);

    public Loops(Function function) {
        int limit = function.blockLimit();
        enclosing = new Block[limit];
        header = new boolean[limit];
        irreducible = new boolean[limit];
        depth = new int[limit];
        onPath = new int[limit];
        for (Block block : search(function)) {
            Block outer = enclosing[block.id()];
            depth[block.id()] = (outer == null ? 0 : depth[outer.id()]) + (header[block.id()] ? 1 : 0);
            if (header[block.id()]) {
                headers.add(block);
            }
        }
        number = new int[headers.isEmpty() ? 0 : limit];
        nestSize = new int[number.length];
        numberLoops();
    }

    private void numberLoops() {
        int outermost = 0;
        // From the inside out, each loop first gets its distance from the one around it.
        for (int i = headers.size() - 1; i >= 0; i--) {
            int loop = headers.get(i).id();
            Block outer = enclosing[loop];
            nestSize[loop]++;
            if (outer == null) {
                number[loop] = outermost;
                outermost += nestSize[loop];
            } else {
                number[loop] = 1 + nestSize[outer.id()];
                nestSize[outer.id()] += nestSize[loop];
            }
        }
        for (Block loop : headers) {
            Block outer = parent(loop);
            number[loop.id()] += outer == null ? 0 : number[outer.id()];
        }
    }

    public boolean isEmpty() {
        return headers.isEmpty();
    }

    /** The header of each loop, outer loops before those inside them. */
    public List<Block> headers() {
        return headers;
    }

    public boolean isHeader(Block block) {
        return header[block.id()];
    }

    /** Can the loop with this header be entered elsewhere too? */
    public boolean isIrreducible(Block loop) {
        return irreducible[loop.id()];
    }

    /** How many loops hold the block. */
    public int depth(Block block) {
        return depth[block.id()];
    }

    /** The header of the innermost loop that holds the block, which may be the block itself. */
    public @Nullable Block innermost(Block block) {
        return header[block.id()] ? block : enclosing[block.id()];
    }

    /** The header of the loop around the loop with this header. */
    public @Nullable Block parent(Block loop) {
        return enclosing[loop.id()];
    }

    /** Is the block in the loop with this header, or in one nested in it? */
    public boolean contains(Block loop, Block block) {
        Block at = innermost(block);
        int distance = at == null ? -1 : number[at.id()] - number[loop.id()];
        return distance >= 0 && distance < nestSize[loop.id()];
    }

    /** Does the edge start another round of a loop? */
    public boolean isBackEdge(Edge edge) {
        return isHeader(edge.target()) && contains(edge.target(), edge.source());
    }

    /** Returns the blocks in the order in which they were met. */
    private List<Block> search(Function function) {
        List<Block> met = new ArrayList<>(depth.length);
        boolean[] seen = new boolean[depth.length];
        Block[] path = new Block[depth.length + 1];
        int[] visited = new int[path.length];
        path[1] = function.entry();
        onPath[path[1].id()] = 1;
        met.add(path[1]);
        for (int top = 1; top > 0; ) {
            Block block = path[top];
            if (visited[top] == block.successorCount()) {
                onPath[block.id()] = 0;
                if (--top > 0) {
                    enclose(path[top], enclosing[block.id()]);
                }
                continue;
            }
            Block next = block.successor(visited[top]++).target();
            if (onPath[next.id()] > 0) {
                header[next.id()] = true;
                enclose(block, next);
            } else if (seen[next.id()]) {
                enclose(block, openLoopAround(next));
            } else {
                seen[next.id()] = true;
                met.add(next);
                path[++top] = next;
                visited[top] = 0;
                onPath[next.id()] = top;
            }
        }
        return met;
    }

    /** The innermost loop around a finished block that is still on the path. Those inside it have a second entry. */
    private @Nullable Block openLoopAround(Block block) {
        Block loop = enclosing[block.id()];
        while (loop != null && onPath[loop.id()] == 0) {
            irreducible[loop.id()] = true;
            loop = enclosing[loop.id()];
        }
        return loop;
    }

    /** Weaves a loop into the chain of those around a block, which stays sorted by place on the path. */
    private void enclose(Block block, @Nullable Block loop) {
        Block inner = block;
        for (Block pending = loop; pending != null && pending != inner; ) {
            Block outer = enclosing[inner.id()];
            if (outer == null || onPath[outer.id()] < onPath[pending.id()]) {
                enclosing[inner.id()] = pending;
                inner = pending;
                pending = outer;
            } else {
                inner = outer;
            }
        }
    }
}
