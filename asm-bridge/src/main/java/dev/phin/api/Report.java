package dev.phin.api;

import dev.phin.engine.ClassResult.Tally;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import dev.phin.pass.split.Split;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a run did. Sizes of code count the bytes of instructions, those of new helpers included.
 *
 * @param outcomes how many methods had each outcome
 * @param passes what each pass did in the methods that were rewritten, by name
 * @param packages the savings in each package, by its name with dots
 * @param methods in the order of the input: those that were split, are near or over the split limit, or were kept for
 *     a reason other than an exclusion or a lack of gain
 * @param largest the largest methods of the input, largest first
 * @param skipped archives and misplaced classes that were copied on purpose
 * @param problems classes that were copied because they are damaged, too new or unverifiable
 */
public record Report(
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

    public Report {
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

    /** How many methods had the outcome. */
    public int count(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0);
    }

    /** The same report, for a caller that has moved the output. */
    public Report withOutput(Path output) {
        List<File> moved = files.stream()
                .map(file -> new File(file.input, output, file.sizeBefore, file.sizeAfter))
                .toList();
        return new Report(
                preset,
                splitLimit,
                dryRun,
                moved,
                totals,
                outcomes,
                passes,
                packages,
                methods,
                largest,
                skipped,
                problems,
                warnings);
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
                    || (result.outcome() == Outcome.SPLIT && result.detail().equals(Split.REST_RUNS_ONCE));
        }

        /** A static initializer without a loop, which gains nothing from being compiled. */
        public boolean runsOnce() {
            return result.name().equals("<clinit>") && !result.loops();
        }
    }

    /** An archive or a class that was left as it is. */
    public record Copied(String location, String reason) {}
}
