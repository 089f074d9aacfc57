package dev.phin.api;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The methods that are over the limit or within 5% of it.
 */
public final class CheckReport {
    /** Hidden, so that a release can add to it. */
    record Values(
            List<Path> inputs,
            int limit,
            int classes,
            List<Finding> findings,
            List<Report.Copied> problems,
            List<String> warnings,
            Profile profile) {
        Values {
            inputs = List.copyOf(inputs);
            findings = List.copyOf(findings);
            problems = List.copyOf(problems);
            warnings = List.copyOf(warnings);
        }
    }

    private final Values values;

    CheckReport(Values values) {
        this.values = values;
    }

    public List<Path> inputs() {
        return values.inputs;
    }

    public int limit() {
        return values.limit;
    }

    public int classes() {
        return values.classes;
    }

    /** Those with the most samples in the profile first, and else the largest. */
    public List<Finding> findings() {
        return values.findings;
    }

    /** How many execution samples the {@linkplain Options#profile profile} has; 0 without one. */
    public int samples() {
        return values.profile.samples();
    }

    /** In how many of them the method was running its own code, and not that of a callee. */
    public int samples(Finding finding) {
        return values.profile.samplesIn(finding.method);
    }

    /** Classes that could not be read. */
    public List<Report.Copied> problems() {
        return values.problems;
    }

    public List<String> warnings() {
        return values.warnings;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CheckReport it && values.equals(it.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }

    /** How many methods are {@linkplain Status#OVER over the limit}, where it matters. */
    public int failures() {
        int failures = 0;
        for (Finding finding : values.findings) {
            failures += finding.status == Status.OVER ? 1 : 0;
        }
        return failures;
    }

    /** How much a finding matters. */
    public enum Status {
        /** HotSpot will not compile it. */
        OVER,
        /** Over the limit, but a static initializer without a loop, or a method that only those call, and no profile shows it. */
        RUNS_ONCE,
        /** Over the limit, but excluded, in the baseline, or in a file that optimizing has to copy. */
        ACCEPTED,
        /** Not over the limit, but within 5% of it. */
        NEAR
    }

    /**
     * A large method.
     *
     * @param method with what optimizing would make of it
     * @param fixable whether optimizing leaves no piece of it over the limit, apart from one that runs once
     */
    public record Finding(Status status, Report.Method method, boolean fixable) {}
}
