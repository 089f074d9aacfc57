package dev.phin.api;

import java.util.List;

/**
 * The methods that are over the limit or within 5% of it.
 *
 * @param findings largest first
 * @param problems classes that could not be read
 */
public record CheckReport(
        int limit, int classes, List<Finding> findings, List<Report.Copied> problems, List<String> warnings) {

    public CheckReport {
        findings = List.copyOf(findings);
        problems = List.copyOf(problems);
        warnings = List.copyOf(warnings);
    }

    /** How many methods are {@linkplain Status#OVER over the limit}, where it matters. */
    public int failures() {
        int failures = 0;
        for (Finding finding : findings) {
            failures += finding.status == Status.OVER ? 1 : 0;
        }
        return failures;
    }

    /** How much a finding matters. */
    public enum Status {
        /** HotSpot will not compile it. */
        OVER,
        /** Over the limit, but a static initializer without a loop. */
        RUNS_ONCE,
        /** Over the limit, but excluded, or in a file that optimizing has to copy. */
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
