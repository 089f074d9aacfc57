package dev.phin.api;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What shrinking removed and kept, and why. Sizes are the input's bytes of code. */
public final class ShrinkReport {
    /** A dependency or a package. */
    public record Part(
            String name, int classes, int classesKept, int methods, int methodsKept, long code, long codeKept) {}

    /** A reason, and the code of dependencies that it was the first to keep, directly or not. */
    public record Cause(String reason, long code) {}

    /** The steps from a class or member back to an entry point; none if it was removed. */
    public record Chain(String item, List<String> steps) {}

    /** Hidden, so that a release can add to it. */
    record Values(
            List<String> ownCode,
            Part total,
            List<Part> dependencies,
            List<Part> packages,
            List<Cause> causes,
            List<String> openSites,
            List<Chain> chains,
            List<String> unapplied) {}

    private final Report optimization;
    private final Values values;

    private final @Nullable Path mapping;

    ShrinkReport(Report optimization, Values values, @Nullable Path mapping) {
        this.mapping = mapping;
        this.optimization = optimization;
        this.values = values;
    }

    /** The files, the warnings, and what the passes made of the code that stayed. */
    public Report optimization() {
        return optimization;
    }

    /** What was taken to be the application's own code. */
    public List<String> ownCode() {
        return values.ownCode;
    }

    public Part total() {
        return values.total;
    }

    /** Each jar, or in a merged jar each tree of packages. That with the most code left comes first. */
    public List<Part> dependencies() {
        return values.dependencies;
    }

    public List<Part> packages() {
        return values.packages;
    }

    /** The reasons that keep the most come first. */
    public List<Cause> causes() {
        return values.causes;
    }

    /** The places where a name can come from outside. */
    public List<String> openSites() {
        return values.openSites;
    }

    /** The answers to {@link ShrinkOptions.Builder#why}. */
    public List<Chain> chains() {
        return values.chains;
    }

    /** The options in the jars' own rule files that Phin does not apply. */
    public List<String> unappliedRules() {
        return values.unapplied;
    }

    /** Where the mapping was written, if one was. */
    public @Nullable Path mapping() {
        return mapping;
    }

    /** The same report, for a caller that has moved the output. */
    public ShrinkReport withOutput(Path output) {
        return new ShrinkReport(optimization.withOutput(output), values, mapping);
    }
}
