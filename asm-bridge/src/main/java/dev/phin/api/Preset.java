package dev.phin.api;

/** What Phin may give up. */
public enum Preset {
    /** Nothing: stack traces, debuggers, mocks and agents work as before. */
    DEFAULT,
    /** Exact lines and the names of local variables, for fewer bytes. */
    SIZE,
    /** Nothing, and only methods over the split limit change. Every other class is copied byte for byte. */
    SPLIT
}
