package dev.phin.engine;

import dev.phin.pass.Observer;
import dev.phin.pass.Policy;
import dev.phin.pipeline.Pipeline;

/**
 * How to optimize.
 *
 * @param forSize whether debugging may be traded for bytes
 * @param splitsOnly whether only methods over the limit may change
 * @param selfCheck verify the IR after each pass, write each method even if it is no smaller, and fail on any error
 * @param observer watches the passes; it is called from several threads, for one class at a time on each
 */
public record Settings(
        Pipeline pipeline,
        boolean forSize,
        boolean splitsOnly,
        int splitLimit,
        boolean selfCheck,
        MethodFilter filter,
        Observer observer) {

    public Settings(Pipeline pipeline, boolean forSize, int splitLimit, boolean selfCheck, MethodFilter filter) {
        this(pipeline, forSize, false, splitLimit, selfCheck, filter, Observer.NONE);
    }

    public Policy policy() {
        return new Policy(forSize, splitLimit);
    }
}
