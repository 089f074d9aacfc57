package dev.phin.it.rig;

import org.junit.jupiter.api.Assumptions;

/** What a test needs of the machine. Without it the test is skipped, or fails under {@code -Dphin.noSkips}, as in CI. */
public final class Needs {
    private Needs() {}

    public static void require(boolean isThere, String otherwise) {
        if (!isThere) {
            missing(otherwise);
        }
    }

    static <T> T missing(String what) {
        if (Boolean.getBoolean("phin.noSkips")) {
            throw new AssertionError(what);
        }
        return Assumptions.abort(what);
    }
}
