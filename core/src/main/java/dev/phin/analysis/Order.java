package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Orders of the blocks that the entry reaches, over normal and catch edges. */
public final class Order {
    private Order() {}

    /** Each block comes before its successors, except along edges that close a cycle. */
    public static List<Block> reversePostorder(Function function) {
        int limit = function.blockLimit();
        Block[] path = new Block[limit];
        int[] left = new int[limit];
        boolean[] seen = new boolean[limit];
        List<Block> order = new ArrayList<>(limit);
        path[0] = function.entry();
        left[0] = path[0].successorCount();
        seen[path[0].id()] = true;
        for (int depth = 0; depth >= 0; ) {
            if (left[depth] == 0) {
                order.add(path[depth--]);
                continue;
            }
            Block next = path[depth].successor(--left[depth]).target();
            if (!seen[next.id()]) {
                seen[next.id()] = true;
                path[++depth] = next;
                left[depth] = next.successorCount();
            }
        }
        Collections.reverse(order);
        return order;
    }
}
