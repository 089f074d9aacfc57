package dev.phin.api;

import dev.phin.engine.ClassResult.Tally;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a run did. Sizes of code count the bytes of instructions, those of new helpers included.
 */
public final class Report {
    /** Hidden, so that a release can add to it. */
    record Values(
            Preset preset,
            int splitLimit,
            boolean dryRun,
            List<File> files,
            Totals totals,
            Map<Outcome, Integer> outcomes,
            Map<String, Tally> passes,
            Map<String, Totals> packages,
            List<Method> methods,
            List<Method> largest,
            List<Copied> skipped,
            List<Copied> problems,
            List<String> warnings) {
        Values {
            files = List.copyOf(files);
            Map<Outcome, Integer> ordered = new EnumMap<>(Outcome.class);
            ordered.putAll(outcomes);
            outcomes = Collections.unmodifiableMap(ordered);
            passes = Collections.unmodifiableMap(new TreeMap<>(passes));
            packages = Collections.unmodifiableMap(new TreeMap<>(packages));
            methods = List.copyOf(methods);
            largest = List.copyOf(largest);
            skipped = List.copyOf(skipped);
            problems = List.copyOf(problems);
            warnings = List.copyOf(warnings);
        }
    }

    private final Values values;

    Report(Values values) {
        this.values = values;
    }

    public Preset preset() {
        return values.preset;
    }

    public int splitLimit() {
        return values.splitLimit;
    }

    public boolean dryRun() {
        return values.dryRun;
    }

    public List<File> files() {
        return values.files;
    }

    public Totals totals() {
        return values.totals;
    }

    /** How many methods had each outcome. */
    public Map<Outcome, Integer> outcomes() {
        return values.outcomes;
    }

    /** What each pass did in the methods that were rewritten, by name. */
    public Map<String, Tally> passes() {
        return values.passes;
    }

    /** The savings in each package, by its name with dots. */
    public Map<String, Totals> packages() {
        return values.packages;
    }

    /** In the order of the input: those that were split, are near or over the split limit, or were kept for a reason other than an exclusion or a lack of gain. */
    public List<Method> methods() {
        return values.methods;
    }

    /** The largest methods of the input, largest first. */
    public List<Method> largest() {
        return values.largest;
    }

    /** Archives and misplaced classes that were copied on purpose. */
    public List<Copied> skipped() {
        return values.skipped;
    }

    /** Classes that were copied because they are damaged, too new or unverifiable. */
    public List<Copied> problems() {
        return values.problems;
    }

    public List<String> warnings() {
        return values.warnings;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Report it && values.equals(it.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }

    /** How many methods had the outcome. */
    public int count(Outcome outcome) {
        return values.outcomes.getOrDefault(outcome, 0);
    }

    /** The same report, for a caller that has moved the output. */
    public Report withOutput(Path output) {
        List<File> moved = values.files.stream()
                .map(file -> new File(file.input, output, file.sizeBefore, file.sizeAfter))
                .toList();
        return new Report(new Values(
                values.preset,
                values.splitLimit,
                values.dryRun,
                moved,
                values.totals,
                values.outcomes,
                values.passes,
                values.packages,
                values.methods,
                values.largest,
                values.skipped,
                values.problems,
                values.warnings));
    }

    /** One input and its output, with the bytes that each takes on disk. */
    public record File(Path input, Path output, long sizeBefore, long sizeAfter) {}

    /** Sums over classes. {@code methods} counts those of the input that have code. */
    public record Totals(
            int classes, int methods, long classBytesBefore, long classBytesAfter, long codeBefore, long codeAfter) {
        static final Totals ZERO = new Totals(0, 0, 0, 0, 0, 0);

        Totals plus(Totals other) {
            return new Totals(
                    classes + other.classes,
                    methods + other.methods,
                    classBytesBefore + other.classBytesBefore,
                    classBytesAfter + other.classBytesAfter,
                    codeBefore + other.codeBefore,
                    codeAfter + other.codeAfter);
        }
    }

    /**
     * A method of the input.
     *
     * @param location the class file, as in {@code app.jar!/a/B.class}
     * @param owner the internal name of its class
     */
    public record Method(String location, String owner, MethodResult result) {
        /** Its name in the form that an exclude accepts. */
        public String pattern() {
            return MethodPattern.spell(owner, result.name(), result.descriptor());
        }

        /** As in {@code a/B.name(I)V}. */
        String signature() {
            return owner + '.' + result.name() + result.descriptor();
        }

        /** The size of the method as written, or of its largest helper if that is larger. */
        public int largestPiece() {
            int largest = result.sizeAfter();
            for (MethodResult.Helper helper : result.helpers()) {
                largest = Math.max(largest, helper.size());
            }
            return largest;
        }

        /** Is every piece within the limit, apart from a static initializer whose loops have moved to helpers? */
        boolean fits(int limit) {
            for (MethodResult.Helper helper : result.helpers()) {
                if (helper.size() > limit) {
                    return false;
                }
            }
            return result.sizeAfter() <= limit
                    || (result.outcome() == Outcome.SPLIT && result.remainder() == MethodResult.Remainder.RUNS_ONCE);
        }

        /** A static initializer without a loop, which gains nothing from being compiled. */
        public boolean runsOnce() {
            return result.name().equals("<clinit>") && !result.loops();
        }
    }

    /** An archive or a class that was left as it is. */
    public record Copied(String location, String reason) {}
}
