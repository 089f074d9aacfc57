package dev.phin.classfile;

/**
 * Lines up texts so that each is followed by the one most like it.
 *
 * <p>In the pool a text is preceded by its tag and its length. When neighbours have the same ending, length and
 * beginning, one short-range match covers the whole seam, which otherwise costs about as much as a short name does. The
 * weights were tuned on the jars in {@code docs/internals/class-files.md}; the result changes little around them.
 */
final class TextChain {
    /** How many of the remaining texts are tried, which keeps the work linear. */
    private static final int WINDOW = 96;

    private static final int SAME_LENGTH = 20;
    private static final int SAME_LENGTH_AND_START = 56;
    private static final int PREFIX_BYTE = 4;
    private static final int SUFFIX_BYTE = 12;
    private static final int SHARED_RUN = 5;
    private static final int ANY_RUN = 2;

    /** Each text has a set of 256 bits, one for the hash of each run of four bytes in it. */
    private static final int WORDS = 4;

    private final int[] lengths;
    private final int[] prefixes;
    private final int[] suffixes;
    private final int[] runCounts;
    private final long[] runs;

    private TextChain(Pool pool, int[] entries) {
        lengths = new int[entries.length];
        prefixes = new int[entries.length];
        suffixes = new int[entries.length];
        runCounts = new int[entries.length];
        runs = new long[WORDS * entries.length];
        byte[] bytes = pool.bytes;
        for (int i = 0; i < entries.length; i++) {
            int start = pool.textStart(entries[i]);
            lengths[i] = pool.first(entries[i]);
            prefixes[i] = prefix(pool, entries[i]);
            int run = 0;
            for (int at = start, end = start + lengths[i]; at < end; at++) {
                run = run << 8 | (bytes[at] & 0xFF);
                if (at >= start + 3) {
                    int hash = (run * 0x9E3779B1) >>> 24;
                    runs[WORDS * i + (hash >> 6)] |= 1L << hash;
                }
            }
            suffixes[i] = Integer.reverseBytes(run);
            runCounts[i] = sharedRuns(i, i);
        }
    }

    /** The first four bytes, padded with zeros. */
    static int prefix(Pool pool, int index) {
        int prefix = 0;
        for (int i = 0, start = pool.textStart(index), length = pool.first(index); i < 4; i++) {
            prefix = prefix << 8 | (i < length ? pool.bytes[start + i] & 0xFF : 0);
        }
        return prefix;
    }

    /** Reorders entries that are sorted by length. */
    static void arrange(Pool pool, int[] entries) {
        if (entries.length < 3) {
            return;
        }
        TextChain texts = new TextChain(pool, entries);
        int[] order = new int[entries.length];
        for (int i = 0; i < order.length; i++) {
            order[i] = i;
        }
        for (int i = 1; i < order.length; i++) {
            int best = texts.bestSuccessor(order, i);
            int chosen = order[best];
            System.arraycopy(order, i, order, i + 1, best - i);
            order[i] = chosen;
        }
        int[] sorted = entries.clone();
        for (int i = 0; i < order.length; i++) {
            entries[i] = sorted[order[i]];
        }
    }

    private int bestSuccessor(int[] order, int from) {
        int last = order[from - 1];
        int best = from;
        int bestScore = Integer.MIN_VALUE;
        for (int i = from, end = Math.min(order.length, from + WINDOW); i < end; i++) {
            int next = order[i];
            int prefix = equalBytes(prefixes[last] ^ prefixes[next]);
            int score = PREFIX_BYTE * prefix
                    + SUFFIX_BYTE * equalBytes(suffixes[last] ^ suffixes[next])
                    - ANY_RUN * runCounts[next];
            if (lengths[last] == lengths[next]) {
                score += prefix > 0 ? SAME_LENGTH + SAME_LENGTH_AND_START : SAME_LENGTH;
            }
            if (score + SHARED_RUN * Math.min(runCounts[last], runCounts[next]) <= bestScore) {
                continue; // it cannot win, so the slow part is spared
            }
            score += SHARED_RUN * sharedRuns(last, next);
            if (score > bestScore) {
                bestScore = score;
                best = i;
            }
        }
        return best;
    }

    /** How many of the leading bytes of a difference are zero. */
    private static int equalBytes(int difference) {
        return difference >>> 24 != 0
                ? 0
                : difference >>> 16 != 0 ? 1 : difference >>> 8 != 0 ? 2 : difference != 0 ? 3 : 4;
    }

    private int sharedRuns(int a, int b) {
        int count = 0;
        for (int word = 0; word < WORDS; word++) {
            long both = runs[WORDS * a + word] & runs[WORDS * b + word];
            if (both != 0) {
                count += Long.bitCount(both);
            }
        }
        return count;
    }
}
