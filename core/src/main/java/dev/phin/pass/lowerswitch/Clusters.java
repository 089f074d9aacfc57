package dev.phin.pass.lowerswitch;

import dev.phin.ir.Literal;
import dev.phin.ir.Type;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts the sorted keys of a dispatch into the clusters that take the fewest bytes to test one after another. */
final class Clusters {
    enum Kind {
        /** One comparison. */
        KEY,
        /** Consecutive keys with one destination: two comparisons. */
        RANGE,
        /** Keys within one word that have one or two destinations: a range check, and a mask for each. */
        BITS,
        /** A {@code tableswitch} or a {@code lookupswitch}. */
        SWITCH
    }

    /** The keys from {@code start} up to but not including {@code end}. */
    record Cluster(Kind kind, int start, int end) {}

    /** The average padding of a switch, rounded up. */
    static final int PADDING = 2;

    /** No cluster but a switch has more keys, and only switches that reach nearly to the end are tried beyond it. */
    private static final int WINDOW = Long.SIZE;

    private static final int NEVER = Integer.MAX_VALUE / 2;

    private final int[] keys;
    private final int[] destinations;
    private final int load;
    private final int budget;

    /** By first key and by the branches that may still be spent: the price of the rest, and its first cluster. */
    private final int[][] prices;

    private final @Nullable Cluster[][] choices;

    /**
     * @param destinations for each key, a number that is equal for keys that go to the same place
     * @param load the price of pushing the value
     * @param budget how many branches the longest path may take, a switch counting as two
     */
    Clusters(int[] keys, int[] destinations, int load, int budget) {
        this.keys = keys;
        this.destinations = destinations;
        this.load = load;
        this.budget = budget;
        prices = new int[keys.length + 1][budget + 1];
        choices = new Cluster[keys.length + 1][budget + 1];
        for (int start = keys.length - 1; start >= 0; start--) {
            Arrays.fill(prices[start], NEVER);
            solveFrom(start);
        }
    }

    int price() {
        return prices[0][budget];
    }

    List<Cluster> best() {
        List<Cluster> best = new ArrayList<>();
        for (int start = 0, left = budget; start < keys.length; ) {
            Cluster cluster = Objects.requireNonNull(choices[start][left]);
            best.add(cluster);
            left -= branches(cluster);
            start = cluster.end();
        }
        return best;
    }

    /** Comparing the value with a key. */
    static int comparison(int key, int load) {
        return load + (key == 0 ? 0 : Costs.literal(Literal.of(key))) + Prices.JUMP;
    }

    /** The bits of a word that a cluster needs: 32 or 64. */
    int wordSize(Cluster cluster) {
        return span(cluster.start(), cluster.end()) <= Integer.SIZE ? Integer.SIZE : Long.SIZE;
    }

    /** What to subtract before the range check of a bit test. */
    int base(Cluster cluster) {
        return keys[cluster.start()] >= 0 && keys[cluster.end() - 1] < wordSize(cluster) ? 0 : keys[cluster.start()];
    }

    /** Shifts wrap their count, so each key has the bit of its own low bits, whatever the base. */
    Literal mask(Cluster cluster, int destination) {
        int size = wordSize(cluster);
        long mask = 0;
        for (int i = cluster.start(); i < cluster.end(); i++) {
            mask |= destinations[i] == destination ? 1L << (keys[i] & (size - 1)) : 0;
        }
        return Literal.of(size == Integer.SIZE ? Type.INT : Type.LONG, mask);
    }

    /** The distinct destinations of a cluster, in the order of their first keys. */
    List<Integer> destinationsOf(Cluster cluster) {
        Set<Integer> distinct = new LinkedHashSet<>();
        for (int i = cluster.start(); i < cluster.end(); i++) {
            distinct.add(destinations[i]);
        }
        return List.copyOf(distinct);
    }

    private void solveFrom(int start) {
        offer(new Cluster(Kind.KEY, start, start + 1), 1, comparison(keys[start], load));
        int second = destinations[start];
        boolean fewDestinations = true;
        for (int end = start + 2; end <= keys.length; end++) {
            if (end > start + WINDOW) {
                end = Math.max(end, keys.length - budget);
            }
            int destination = destinations[end - 1];
            second = second == destinations[start] ? destination : second;
            fewDestinations &= destination == destinations[start] || destination == second;
            boolean isSingle = second == destinations[start];
            int count = end - start;
            long span = span(start, end);
            offer(new Cluster(Kind.SWITCH, start, end), 2, load + PADDING + Prices.ofSwitch(count, span));
            if (count <= WINDOW && isSingle && span == count) {
                int price = comparison(keys[start], load) + comparison(keys[end - 1], load);
                offer(new Cluster(Kind.RANGE, start, end), 2, price);
            } else if (count > 2 && fewDestinations && span <= Long.SIZE) {
                Cluster bits = new Cluster(Kind.BITS, start, end);
                offer(bits, isSingle ? 2 : 3, bitsPrice(bits, isSingle ? 1 : 2));
            }
        }
    }

    // Masks are taken to need the constant pool, which nearly all do.
    private int bitsPrice(Cluster cluster, int masks) {
        int wide = wordSize(cluster) == Long.SIZE ? 1 : 0;
        int base = base(cluster);
        int check = load + (base == 0 ? 0 : Costs.literal(Literal.of(base)) + 1) + 2 + wide + Prices.JUMP;
        return check + masks * (load + 8 + 4 * wide + Prices.JUMP);
    }

    private int branches(Cluster cluster) {
        return switch (cluster.kind()) {
            case KEY -> 1;
            case RANGE, SWITCH -> 2;
            case BITS -> 1 + destinationsOf(cluster).size();
        };
    }

    private void offer(Cluster cluster, int branches, int price) {
        for (int left = branches; left <= budget; left++) {
            int total = price + prices[cluster.end()][left - branches];
            if (total < prices[cluster.start()][left]) {
                prices[cluster.start()][left] = total;
                choices[cluster.start()][left] = cluster;
            }
        }
    }

    private long span(int start, int end) {
        return (long) keys[end - 1] - keys[start] + 1;
    }
}
