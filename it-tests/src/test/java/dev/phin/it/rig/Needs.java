package dev.phin.it.rig;

import org.opentest4j.TestAbortedException;

/** What a test needs of the machine. Without it the test is skipped, or fails under {@code -Dphin.noSkips}, as in CI. */
public final class Needs {
    private Needs() {}

    public static void require(boolean isThere, String otherwise) {
        if (!isThere) {
            throw missing(otherwise);
        }
    }

    /** Here and not in {@link Jdk}, which the benchmarks compile without JUnit. */
    public static Jdk jdk(int version) {
        try {
            return Jdk.find(version);
        } catch (IllegalStateException absent) {
            throw missing(absent.getMessage());
        }
    }

    private static RuntimeException missing(String what) {
        if (Boolean.getBoolean("phin.noSkips")) {
            throw new AssertionError(what);
        }
        return new TestAbortedException(what);
    }
}
