package dev.phin.transform.extract;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Literal;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A set of blocks, and the edges that enter it. */
final class Region {
    final List<Block> blocks;
    final List<Edge> entries = new ArrayList<>();
    private final Set<Block> members;

    Region(List<Block> blocks) {
        this.blocks = blocks;
        members = new HashSet<>(blocks);
        for (Block block : blocks) {
            for (Edge edge : block.predecessors()) {
                if (!contains(edge.source())) {
                    entries.add(edge);
                }
            }
        }
    }

    boolean contains(Block block) {
        return members.contains(block);
    }

    boolean defines(Value value) {
        return !(value instanceof Literal) && contains(value.block());
    }

    /** The first block that is entered. */
    Block start() {
        return entries.getFirst().target();
    }

    boolean hasSeveralStarts() {
        for (Edge entry : entries) {
            if (entry.target() != start()) {
                return true;
            }
        }
        return false;
    }
}
