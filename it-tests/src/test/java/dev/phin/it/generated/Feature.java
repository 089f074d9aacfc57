package dev.phin.it.generated;

/** What a method may hold. Each method gets a few, so that they occur densely and meet each other. */
enum Feature {
    CALLS,
    FIELDS,
    ARRAYS,
    BRANCHES,
    SWITCHES,
    LOOPS,
    /** Jumps between any of a row of blocks, which makes irreducible loops and overlapping handlers. */
    TANGLES,
    HANDLERS,
    LOCKS,
    /** Near-duplicates. */
    TWINS,
    /** Stack shuffles, and statements under pending operands. */
    STACK,
    OBJECTS,
    STRINGS,
    CALLEES,
    /** Classes that are absent or fail to initialize, call sites and dynamic constants. */
    LINKAGE
}
