package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Literal;
import dev.phin.ir.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The dominator tree over normal and catch edges, by Lengauer and Tarjan's simple method. Unreachable blocks are not
 * in it.
 */
public final class Dominators {
    /** By block id: the number that a depth-first search gave it, from 1. The other arrays go by that number. */
    private final int[] number;

    private final Block[] blocks;
    private final int[] dominator;
    private final int[] enter;
    private final int[] size;
    private int count;

    public Dominators(Function function) {
        int limit = function.blockLimit() + 1;
        number = new int[limit];
        blocks = new Block[limit];
        dominator = new int[limit];
        enter = new int[limit];
        size = new int[limit];
        solve(search(function.entry()));
        numberTree();
    }

    public boolean isReachable(Block block) {
        return number[block.id()] != 0;
    }

    /** The immediate dominator; the entry has none. */
    public @Nullable Block parent(Block block) {
        return blocks[dominator[number[block.id()]]];
    }

    /** A block dominates itself. */
    public boolean dominates(Block a, Block b) {
        int first = number[a.id()];
        int at = enter[number[b.id()]];
        return enter[first] <= at && at < enter[first] + size[first];
    }

    /** Does the value exist when the block ends normally? A thrower's result does not exist in its handlers. */
    public boolean isAvailable(Value value, Block block) {
        if (value instanceof Literal || value.block() == block) {
            return true;
        }
        Block home = value.block();
        if (home.thrower() != value) {
            return dominates(home, block);
        }
        Block next = home.edge(0).target();
        for (Edge edge : next.predecessors()) {
            if (edge.source() != home && !dominates(next, edge.source())) {
                return false;
            }
        }
        return dominates(next, block);
    }

    /** The nearest block that dominates both. */
    public Block common(Block a, Block b) {
        Block at = a;
        while (!dominates(at, b)) {
            at = Objects.requireNonNull(parent(at));
        }
        return at;
    }

    /** The reachable blocks, each followed at once by those that it dominates. */
    public List<Block> preorder() {
        Block[] order = new Block[count];
        for (int n = 1; n <= count; n++) {
            order[enter[n]] = blocks[n];
        }
        return Arrays.asList(order);
    }

    private int[] search(Block entry) {
        int[] parent = new int[blocks.length];
        int[] visited = new int[blocks.length];
        number[entry.id()] = ++count;
        blocks[count] = entry;
        for (int at = 1; at != 0; ) {
            if (visited[at] == blocks[at].successorCount()) {
                at = parent[at];
                continue;
            }
            Block next = blocks[at].successor(visited[at]++).target();
            if (number[next.id()] == 0) {
                number[next.id()] = ++count;
                blocks[count] = next;
                parent[count] = at;
                at = count;
            }
        }
        return parent;
    }

    private void solve(int[] parent) {
        int[] semi = new int[count + 1];
        int[] ancestor = new int[count + 1];
        int[] best = new int[count + 1];
        int[] bucket = new int[count + 1];
        int[] nextInBucket = new int[count + 1];
        int[] path = new int[count + 1];
        for (int n = 1; n <= count; n++) {
            semi[n] = n;
            best[n] = n;
        }
        for (int n = count; n > 1; n--) {
            for (Edge edge : blocks[n].predecessors()) {
                int from = number[edge.source().id()];
                if (from != 0) {
                    semi[n] = Math.min(semi[n], semi[lowest(from, ancestor, best, semi, path)]);
                }
            }
            nextInBucket[n] = bucket[semi[n]];
            bucket[semi[n]] = n;
            ancestor[n] = parent[n];
            for (int v = bucket[parent[n]]; v != 0; v = nextInBucket[v]) {
                int u = lowest(v, ancestor, best, semi, path);
                dominator[v] = semi[u] < semi[v] ? u : parent[n];
            }
            bucket[parent[n]] = 0;
        }
        for (int n = 2; n <= count; n++) {
            if (dominator[n] != semi[n]) {
                dominator[n] = dominator[dominator[n]];
            }
        }
    }

    /** The linked ancestor with the lowest semidominator, compressing the path on the way. */
    private static int lowest(int n, int[] ancestor, int[] best, int[] semi, int[] path) {
        int length = 0;
        for (int at = n; ancestor[at] != 0 && ancestor[ancestor[at]] != 0; at = ancestor[at]) {
            path[length++] = at;
        }
        while (length > 0) {
            int at = path[--length];
            if (semi[best[ancestor[at]]] < semi[best[at]]) {
                best[at] = best[ancestor[at]];
            }
            ancestor[at] = ancestor[ancestor[at]];
        }
        return best[n];
    }

    // A dominator always has a lower number than the blocks under it, so two sweeps replace a walk of the tree.
    private void numberTree() {
        for (int n = count; n > 0; n--) {
            size[n]++;
            if (n > 1) {
                size[dominator[n]] += size[n];
            }
        }
        int[] nextChild = new int[count + 1];
        nextChild[1] = 1;
        enter[0] = -1;
        for (int n = 2; n <= count; n++) {
            enter[n] = nextChild[dominator[n]];
            nextChild[dominator[n]] += size[n];
            nextChild[n] = enter[n] + 1;
        }
    }
}
