package dev.phin.pool;

import java.util.BitSet;

/** Orders the entries in use. */
final class PoolOrder {
    private PoolOrder() {}

    /** The old indexes in their new order, with the narrow ones within reach of {@code ldc}. */
    static Ints of(Usage usage, BitSet narrow) {
        Ints order = new Ints(usage.entries.size);
        for (int index = narrow.nextSetBit(0); index >= 0; index = narrow.nextSetBit(index + 1)) {
            order.add(index);
        }
        for (int tag = Pool.PACKAGE; tag > 0; tag--) {
            for (int i = 0; i < usage.entries.size; i++) {
                int index = usage.entries.values[i];
                if (usage.pool.tags[index] == tag && !narrow.get(index)) {
                    order.add(index);
                }
            }
        }
        return order;
    }
}
