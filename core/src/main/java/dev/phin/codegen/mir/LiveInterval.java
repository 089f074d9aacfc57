package dev.phin.codegen.mir;

import java.util.Arrays;

/** A set of positions, as ascending half-open ranges. */
public final class LiveInterval {
    /** Shared, so never added to. */
    public static final LiveInterval NONE = new LiveInterval();

    private int[] bounds = new int[2];
    private int size;

    public int count() {
        return size / 2;
    }

    public int from(int range) {
        return bounds[2 * range];
    }

    public int to(int range) {
        return bounds[2 * range + 1];
    }

    public boolean covers(int position) {
        return overlaps(position, position + 1);
    }

    public boolean overlaps(int from, int to) {
        int range = firstEndingAfter(from);
        return range < count() && from(range) < to;
    }

    public boolean overlaps(LiveInterval other) {
        if (size == 2 && other.size == 2) {
            return bounds[0] < other.bounds[1] && other.bounds[0] < bounds[1];
        }
        if (other.size > size) {
            return other.overlaps(this);
        }
        for (int range = 0; range < other.count(); range++) {
            if (overlaps(other.from(range), other.to(range))) {
                return true;
            }
        }
        return false;
    }

    public void addAll(LiveInterval other) {
        for (int range = 0; range < other.count(); range++) {
            add(other.from(range), other.to(range));
        }
    }

    public void add(int from, int to) {
        if (size > 0 && bounds[size - 2] <= from && from <= bounds[size - 1]) {
            bounds[size - 1] = Math.max(bounds[size - 1], to);
            return;
        }
        int first = firstEndingAfter(from - 1);
        int last = first;
        int low = from;
        int high = to;
        for (; last < count() && from(last) <= to; last++) {
            low = Math.min(low, from(last));
            high = Math.max(high, to(last));
        }
        if (size + 2 > bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * size + 2);
        }
        System.arraycopy(bounds, 2 * last, bounds, 2 * first + 2, size - 2 * last);
        size += 2 - 2 * (last - first);
        bounds[2 * first] = low;
        bounds[2 * first + 1] = high;
    }

    private int firstEndingAfter(int position) {
        int low = 0;
        int high = count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (to(middle) > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
