package dev.phin.it.generated;

import java.util.List;

/** Values at the edges of their types, and of the instructions that push them. */
final class Constants {
    static final List<String> STRINGS = List.of("", "Aa", "BB", "a", "text", "\0\u20ac");

    private static final int[] INTS = {
        -1,
        7,
        8,
        15,
        16,
        24,
        31,
        32,
        33,
        63,
        64,
        127,
        128,
        -128,
        -129,
        255,
        256,
        258,
        0xff00,
        32767,
        32768,
        -32768,
        -32769,
        65535,
        65536,
        1 << 30,
        Integer.MAX_VALUE,
        Integer.MAX_VALUE - 1,
        Integer.MIN_VALUE,
        Integer.MIN_VALUE + 1
    };
    private static final List<Long> LONGS = List.of(
            0xffffffffL, 1L << 31, 1L << 32, -(1L << 31) - 1, (1L << 53) + 1, 1L << 62, Long.MAX_VALUE, Long.MIN_VALUE);
    private static final List<Double> REALS = List.of(
            0d,
            -0d,
            1d,
            -1d,
            2d,
            0.1,
            0.5,
            3e9,
            1e19,
            16777217d,
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MIN_VALUE,
            Double.MAX_VALUE,
            (double) Float.MIN_VALUE);

    private Constants() {}

    /** Where a method's switch keys, constants and arguments cluster, so that they meet. */
    static int center(Dice dice) {
        return dice.of(0, 0, 0, 0, -3, 28, 60, 124, 32764, Integer.MAX_VALUE - 5, Integer.MIN_VALUE);
    }

    static int anInt(Dice dice, int center) {
        return switch (dice.below(8)) {
            case 0, 1 -> dice.below(2);
            case 2 -> dice.below(7) - 1;
            case 3, 4 -> center + dice.below(10) - 1;
            case 5, 6 -> dice.of(INTS);
            default -> dice.oneIn(2) ? 1 << dice.below(32) : (int) dice.next();
        };
    }

    static Object number(Kind kind, Dice dice, int center) {
        return switch (kind) {
            case INT -> anInt(dice, center);
            case LONG -> dice.oneIn(3) ? dice.pick(LONGS) : (long) anInt(dice, center);
            case FLOAT -> dice.pick(REALS).floatValue();
            default -> dice.pick(REALS);
        };
    }
}
