package dev.phin.engine;

import java.util.List;

/**
 * What happened to one method of the input. Sizes are bytes of code as written.
 *
 * @param detail why it was kept, or why it is still over the split limit; empty if there is nothing to say
 * @param loops whether it has a loop
 * @param helpers the methods that were extracted from it
 */
public record MethodResult(
        String name,
        String descriptor,
        int sizeBefore,
        int sizeAfter,
        Outcome outcome,
        String detail,
        boolean loops,
        List<Helper> helpers,
        Remainder remainder) {

    /** How often the code runs that is left in the method itself, and so whether its size matters. */
    public enum Remainder {
        MAY_RUN_OFTEN,
        RUNS_ONCE
    }

    /** A private synthetic method that Phin added. */
    public record Helper(String name, String descriptor, int size) {}
}
