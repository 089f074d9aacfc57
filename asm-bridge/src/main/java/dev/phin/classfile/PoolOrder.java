package dev.phin.classfile;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Orders the entries in use so that the class deflates well.
 *
 * <p>Text comes first, each entry beside one like it. The entries that refer to others follow, next to the code that
 * uses them, and sorted so that neighbours repeat the bytes of one of their two indexes. Ties go by first use, never by
 * the old index, so ordering the result again changes nothing.
 */
final class PoolOrder {
    /** In the order of the file. */
    private enum Group {
        ATTRIBUTE_NAMES,
        NAMES,
        TYPES,
        CLASSES,
        MEMBERS,
        OTHERS,
        STRINGS,
        NAMES_AND_TYPES
    }

    private static final Group[] GROUPS = Group.values();
    private static final int MAX_U2 = 0xFFFF;

    private final Usage usage;
    private final Pool pool;
    private final Ints[] groups = new Ints[GROUPS.length];
    /** The position of each entry among those sorted so far. */
    private final int[] ranks;
    /** For each text, how many names and types have it. */
    private final int[] sharers;

    private int ranked;

    private PoolOrder(Usage usage) {
        this.usage = usage;
        pool = usage.pool;
        ranks = new int[pool.count];
        sharers = new int[pool.count];
        boolean[] namesClass = new boolean[pool.count];
        for (int i = 0; i < usage.entries.size; i++) {
            int index = usage.entries.values[i];
            if (pool.tags[index] == Pool.CLASS) {
                namesClass[pool.last(index)] = true;
            } else if (pool.tags[index] == Pool.NAME_AND_TYPE) {
                sharers[pool.first(index)]++;
                sharers[pool.last(index)]++;
            }
        }
        for (int i = 0; i < groups.length; i++) {
            groups[i] = new Ints(usage.entries.size / 4);
        }
        for (int i = 0; i < usage.entries.size; i++) {
            int index = usage.entries.values[i];
            groups[groupOf(index, namesClass[index]).ordinal()].add(index);
        }
    }

    /** The old indexes in their new order, with the narrow ones within reach of {@code ldc}. */
    static Ints of(Usage usage, BitSet narrow) {
        PoolOrder order = new PoolOrder(usage);
        // Each group is sorted by the ranks of the groups that it refers to.
        order.sort(Group.ATTRIBUTE_NAMES);
        order.sort(Group.NAMES);
        order.sort(Group.TYPES);
        order.sort(Group.CLASSES);
        order.sort(Group.STRINGS);
        order.sort(Group.NAMES_AND_TYPES);
        order.sort(Group.MEMBERS);
        order.sort(Group.OTHERS);
        return order.concatenate(narrow);
    }

    private Group groupOf(int index, boolean namesClass) {
        return switch (pool.tags[index]) {
            case Pool.UTF8 ->
                usage.isAttributeName(index)
                        ? Group.ATTRIBUTE_NAMES
                        : namesClass || looksLikeDescriptor(index) ? Group.TYPES : Group.NAMES;
            case Pool.CLASS -> Group.CLASSES;
            case Pool.FIELD, Pool.METHOD, Pool.INTERFACE_METHOD -> Group.MEMBERS;
            case Pool.STRING -> Group.STRINGS;
            case Pool.NAME_AND_TYPE -> Group.NAMES_AND_TYPES;
            default -> Group.OTHERS;
        };
    }

    private boolean looksLikeDescriptor(int index) {
        if (pool.first(index) == 0) {
            return false;
        }
        byte first = pool.bytes[pool.textStart(index)];
        return first == '(' || first == '<' || pool.bytes[pool.entryEnd(index) - 1] == ';';
    }

    private void sort(Group group) {
        Ints entries = groups[group.ordinal()];
        long[] keys = new long[entries.size];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = key(group, entries.values[i]) << 16 | i;
        }
        Arrays.sort(keys);
        int[] sorted = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            sorted[i] = entries.values[(int) (keys[i] & MAX_U2)];
        }
        if (group == Group.NAMES || group == Group.TYPES) {
            TextChain.arrange(pool, sorted);
        }
        entries.values = sorted;
        for (int index : sorted) {
            ranks[index] = ranked++;
        }
    }

    /** At most 47 bits. */
    private long key(Group group, int index) {
        return switch (group) {
            case ATTRIBUTE_NAMES, CLASSES -> Integer.MAX_VALUE - usage.counts[index];
            case NAMES, TYPES -> (long) pool.first(index) << 24 | TextChain.prefix(pool, index) >>> 8;
            case STRINGS -> ranks[pool.last(index)];
            case MEMBERS -> key(0, ranks[pool.first(index)], ranks[pool.last(index)]) << 4 | pool.tags[index];
            case NAMES_AND_TYPES -> {
                int name = pool.first(index);
                int type = pool.last(index);
                yield sharers[name] > sharers[type]
                        ? key(1, ranks[name], ranks[type])
                        : key(0, ranks[type], ranks[name]);
            }
            case OTHERS -> {
                int tag = pool.tags[index];
                if (!Pool.lastIsIndex(tag)) {
                    yield key(tag, pool.first(index), Bytes.u2(pool.bytes, pool.offsets[index] + 3));
                }
                yield key(tag, tag == Pool.HANDLE ? pool.bytes[pool.offsets[index] + 1] : 0, ranks[pool.last(index)]);
            }
        };
    }

    private static long key(int major, int middle, int minor) {
        return (long) major << 32 | (long) middle << 16 | minor;
    }

    /** The narrow constants keep their turn while there is room, and then fill the last indexes below 256. */
    private Ints concatenate(BitSet narrow) {
        Ints all = new Ints(usage.entries.size);
        for (Ints group : groups) {
            for (int i = 0; i < group.size; i++) {
                all.add(group.values[i]);
            }
        }
        Ints order = new Ints(all.size);
        int room = NarrowConstants.LIMIT - narrow.cardinality();
        int cut = 0;
        for (; cut < all.size; cut++) {
            int index = all.values[cut];
            room -= narrow.get(index) ? 0 : Pool.isWide(pool.tags[index]) ? 2 : 1;
            if (room < 0) {
                break;
            }
            order.add(index);
        }
        for (int pass = 0; pass < 2; pass++) {
            for (int i = cut; i < all.size; i++) {
                if (narrow.get(all.values[i]) == (pass == 0)) {
                    order.add(all.values[i]);
                }
            }
        }
        return order;
    }
}
