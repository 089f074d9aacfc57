package dev.phin.ir;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The keys of an {@link Op#SWITCH}, ascending, each with the index of its edge. Edge 0 is the default. */
public final class Cases implements Payload {
    private final int[] keys;
    private final int[] edges;

    /** Keeps the arrays, which must not change afterwards. */
    public Cases(int[] keys, int[] edges) {
        for (int i = 1; i < keys.length; i++) {
            if (keys[i - 1] >= keys[i]) {
                throw new IllegalArgumentException("switch keys are not ascending at " + keys[i]);
            }
        }
        this.keys = keys;
        this.edges = edges;
    }

    public int size() {
        return keys.length;
    }

    public int key(int index) {
        return keys[index];
    }

    public int edge(int index) {
        return edges[index];
    }

    /** The index of the edge that a value takes. */
    public int edgeFor(int value) {
        int index = Arrays.binarySearch(keys, value);
        return index < 0 ? 0 : edges[index];
    }

    /** How many entries a jump table would have. */
    public long span() {
        return keys.length == 0 ? 0 : (long) keys[keys.length - 1] - keys[0] + 1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cases cases && Arrays.equals(keys, cases.keys) && Arrays.equals(edges, cases.edges);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(keys);
    }
}
