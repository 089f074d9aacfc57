package dev.phin.pass.split;

/**
 * What one round of splitting is after, in bytes.
 *
 * @param size the size at which the function is small enough
 * @param cap the most that a helper may have
 * @param leastGain the least that a helper must take off the function
 */
record SplitGoal(int size, int cap, int leastGain, Scope scope) {
    /** Can the function do without such regions, so that none is worth a first spill array? */
    boolean isOptional() {
        return scope == Scope.CHEAP || scope == Scope.FRAME || scope == Scope.HALF;
    }

    enum Scope {
        ANY,
        /** Only regions whose call costs little beside the work done, and no allocation. */
        CHEAP,
        /** Only regions that take slots off the function's frame, and need no allocation. */
        FRAME,
        /** One region that is far too large for a helper, and will be split in turn. */
        HALF,
        /** Only whole loops. */
        LOOPS
    }
}
