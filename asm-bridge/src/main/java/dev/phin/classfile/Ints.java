package dev.phin.classfile;

import java.util.Arrays;

/** A growing list of ints. */
final class Ints {
    int[] values;
    int size;

    Ints(int capacity) {
        values = new int[Math.max(capacity, 4)];
    }

    void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, 2 * size);
        }
        values[size++] = value;
    }

    /** In an ascending list, where the values from this one on begin. */
    int from(int value) {
        int found = Arrays.binarySearch(values, 0, size, value);
        return found < 0 ? -found - 1 : found;
    }
}
