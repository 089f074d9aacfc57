package dev.phin.classfile;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Chooses the constants that get one of the 255 indexes which {@code ldc} can reach. */
final class NarrowConstants {
    static final int LIMIT = 255;

    /** HotSpot inlines a method up to 35 bytes, a hot one up to 325, and compiles one up to 8,000. */
    private static final int[] CLIFFS = {35, 325, 8000};

    private static final long PINNED = 1L << 62;
    private static final long PROMISED = 1L << 61;

    private final List<Body> bodies;
    /** Ranks: the two flags above, then the number of loads, then the lower index. */
    private final long[] ranks;

    private final BitSet loaded = new BitSet();

    NarrowConstants(int poolCount, List<Body> bodies) {
        this.bodies = bodies;
        ranks = new long[poolCount];
        for (Body body : bodies) {
            for (int i = 0; i < body.loads.size; i++) {
                int index = Instructions.loaded(body.bytes, body.loads.values[i]);
                ranks[index] += 1L << 16;
                loaded.set(index);
            }
        }
    }

    /** For the input: the busiest, unless that pushes a method over a limit of the JIT or gains nothing in all. */
    BitSet plan() {
        BitSet chosen = choose(true);
        if (loaded.cardinality() <= LIMIT) {
            return chosen;
        }
        long growth = 0;
        for (Body body : bodies) {
            growth += length(body, chosen) - body.length;
        }
        if (growth < 0) {
            return chosen;
        }
        for (Body body : bodies) {
            pin(body);
        }
        return best();
    }

    /** For the output: those of the plan that are still loaded, and the busiest of the rest. */
    BitSet follow(BitSet plan) {
        for (int index = plan.nextSetBit(0); index >= 0; index = plan.nextSetBit(index + 1)) {
            ranks[index] |= PROMISED;
        }
        return choose(false);
    }

    /** The length of the code as it will be written. */
    static int length(Body body, BitSet narrow) {
        if (!Relocation.isNeeded(body, narrow)) {
            return body.length;
        }
        Relocation relocation = new Relocation(body, narrow);
        return relocation.fits() ? relocation.length() : body.length;
    }

    /** Pinning only ever keeps a narrow constant narrow, so there is room for all the pins. */
    private BitSet choose(boolean mindCliffs) {
        if (loaded.cardinality() <= LIMIT) {
            return loaded;
        }
        while (true) {
            BitSet chosen = best();
            boolean pinned = false;
            for (Body body : bodies) {
                if (Relocation.isNeeded(body, chosen)) {
                    Relocation relocation = new Relocation(body, chosen);
                    if (!relocation.fits() || (mindCliffs && crossesCliff(body.length, relocation.length()))) {
                        pinned |= pin(body);
                    }
                }
            }
            if (!pinned) {
                return chosen;
            }
        }
    }

    private static boolean crossesCliff(int before, int after) {
        for (int cliff : CLIFFS) {
            if (before <= cliff && after > cliff) {
                return true;
            }
        }
        return false;
    }

    private boolean pin(Body body) {
        boolean changed = false;
        for (int i = 0; i < body.loads.size; i++) {
            int at = body.loads.values[i];
            if (body.bytes[at] == Opcodes.LDC) {
                int index = Instructions.loaded(body.bytes, at);
                changed |= (ranks[index] & PINNED) == 0;
                ranks[index] |= PINNED;
            }
        }
        return changed;
    }

    private BitSet best() {
        long[] sorted = new long[loaded.cardinality()];
        int count = 0;
        for (int index = loaded.nextSetBit(0); index >= 0; index = loaded.nextSetBit(index + 1)) {
            sorted[count++] = ranks[index] | (0xFFFF - index);
        }
        Arrays.sort(sorted);
        BitSet chosen = new BitSet();
        for (int i = count - LIMIT; i < count; i++) {
            chosen.set(0xFFFF - (int) (sorted[i] & 0xFFFF));
        }
        return chosen;
    }
}
