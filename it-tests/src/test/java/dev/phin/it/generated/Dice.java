package dev.phin.it.generated;

import java.util.List;

/**
 * The random choices of one node of a program. Each child has a seed of its own, so pruning a node leaves the others as
 * they were, and using a seed twice gives the same code twice.
 */
final class Dice {
    private final long seed;
    private final long variant;
    private long state;

    Dice(long seed) {
        this(seed, 0);
    }

    private Dice(long seed, long variant) {
        this.seed = seed;
        this.variant = variant;
        state = seed;
    }

    long id() {
        return seed + variant;
    }

    Dice child() {
        return new Dice(next(), variant);
    }

    /** The same choices from the start. */
    Dice again() {
        return new Dice(seed, variant);
    }

    /** The same choices from the start, but for a few leaves. Variant 0 changes none. */
    Dice variant(int number) {
        return new Dice(seed, variant + number);
    }

    /** For the choice of a constant, a variable or a line: this is where variants differ. */
    Dice leaf() {
        long own = next();
        return new Dice(variant != 0 && (mix(own + variant) & 3) == 0 ? own + variant : own);
    }

    long next() {
        state += 0x9e3779b97f4a7c15L;
        return mix(state);
    }

    int below(int bound) {
        return (int) ((next() >>> 33) % bound);
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    int of(int... choices) {
        return choices[below(choices.length)];
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    private static long mix(long bits) {
        long z = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
