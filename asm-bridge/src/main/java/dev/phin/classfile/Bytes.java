package dev.phin.classfile;

import java.util.Arrays;

/** Big-endian numbers in arrays, and a growing array to write them to. */
final class Bytes {
    byte[] data;
    int size;

    Bytes(int capacity) {
        data = new byte[capacity];
    }

    static int u2(byte[] bytes, int at) {
        return (bytes[at] & 0xFF) << 8 | (bytes[at + 1] & 0xFF);
    }

    static int s4(byte[] bytes, int at) {
        return u2(bytes, at) << 16 | u2(bytes, at + 2);
    }

    static void set2(byte[] bytes, int at, int value) {
        bytes[at] = (byte) (value >> 8);
        bytes[at + 1] = (byte) value;
    }

    void put1(int value) {
        reserve(1);
        data[size++] = (byte) value;
    }

    void put2(int value) {
        reserve(2);
        set2(data, size, value);
        size += 2;
    }

    void put4(int value) {
        put2(value >> 16);
        put2(value);
    }

    void put(byte[] bytes, int from, int to) {
        reserve(to - from);
        System.arraycopy(bytes, from, data, size, to - from);
        size += to - from;
    }

    /** Fills in the four-byte length at this place, to reach the present end. */
    void closeLength(int at) {
        int length = size - at - 4;
        set2(data, at, length >> 16);
        set2(data, at + 2, length);
    }

    byte[] toArray() {
        return Arrays.copyOf(data, size);
    }

    private void reserve(int more) {
        if (size + more > data.length) {
            data = Arrays.copyOf(data, 2 * (size + more));
        }
    }
}
