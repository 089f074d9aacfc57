package dev.phin.api;

import static dev.phin.api.Text.change;
import static dev.phin.api.Text.count;
import static dev.phin.api.Text.number;

import dev.phin.api.CheckReport.Finding;
import dev.phin.api.Report.Copied;
import dev.phin.api.Report.Method;
import dev.phin.engine.ClassResult.Tally;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A report in a few lines of {@linkplain Text#printable printable} text, for a terminal or a build log.
 *
 * @param findings the large methods that a check found
 */
public record Summary(List<String> findings, List<String> warnings, List<String> lines) {
    private static final int MOST_ITEMS = 5;
    private static final int PASSES_WIDTH = 64;

    public Summary {
        findings = printable(findings);
        warnings = printable(warnings);
        lines = printable(lines);
    }

    /** Long lists are cut short unless it is to be verbose. */
    public static Summary of(Report report, boolean verbose) {
        List<String> split = new ArrayList<>();
        List<String> kept = new ArrayList<>();
        List<String> errors = new ArrayList<>();
        List<String> stillOver = new ArrayList<>();
        for (Method method : report.methods()) {
            MethodResult result = method.result();
            String name = verbose ? method.pattern() : shortName(method);
            switch (result.outcome()) {
                case SPLIT -> split.add(name + ": " + count(result.sizeBefore(), "byte") + " -> " + pieces(method));
                case ERROR -> errors.add(method.pattern() + ": kept because of an error: " + result.detail());
                case TEMPLATE, UNSUPPORTED -> kept.add(name + ": " + reason(result));
                case REWRITTEN -> {
                    if (result.sizeBefore() > report.splitLimit() && method.fits(report.splitLimit())) {
                        split.add(name + ": " + count(result.sizeBefore(), "byte") + " -> " + number(result.sizeAfter())
                                + ", in one piece");
                    }
                }
                case NO_GAIN, EXCLUDED -> {}
            }
            if (!method.fits(report.splitLimit()) && !method.runsOnce() && result.outcome() != Outcome.EXCLUDED) {
                stillOver.add(name + ": still " + count(method.largestPiece(), "byte") + ", over the limit of "
                        + number(report.splitLimit()) + ": " + reason(result));
            }
        }
        List<String> warnings = new ArrayList<>(report.warnings());
        warnings.addAll(cut(problems(report.problems(), "copied", verbose), verbose));
        warnings.addAll(cut(errors, verbose));
        warnings.addAll(cut(stillOver, verbose));

        List<String> lines = new ArrayList<>(cut(files(report), verbose));
        Report.Totals totals = report.totals();
        add(lines, "code", List.of(change(totals.codeBefore(), totals.codeAfter())));
        add(
                lines,
                "methods",
                List.of(number(report.count(Outcome.REWRITTEN)) + " rewritten and "
                        + number(report.count(Outcome.SPLIT)) + " split, of " + number(totals.methods()) + " in "
                        + count(totals.classes(), "class")));
        add(lines, "split", cut(split, verbose));
        add(lines, "passes", verbose ? passes(report) : passesInBrief(report));
        add(lines, "left alone", leftAlone(report));
        add(lines, "kept", verbose ? kept : List.of());
        List<String> skipped = new ArrayList<>();
        for (Copied copied : report.skipped()) {
            skipped.add(copied.location() + ": " + copied.reason());
        }
        add(lines, "copied", cut(skipped, verbose));
        return new Summary(List.of(), warnings, lines);
    }

    /** The findings are the answers to {@code why}. */
    public static Summary of(ShrinkReport report, boolean verbose) {
        Summary optimized = of(report.optimization(), verbose);
        int files = cut(files(report.optimization()), verbose).size();
        List<String> lines = new ArrayList<>(optimized.lines.subList(0, files));
        ShrinkReport.Part total = report.total();
        add(
                lines,
                "mapping",
                Stream.ofNullable(report.mapping()).map(Path::toString).toList());
        add(lines, "own code", cut(report.ownCode(), verbose));
        add(
                lines,
                "kept",
                List.of(number(total.classesKept()) + " of " + count(total.classes(), "class") + ", "
                        + number(total.methodsKept()) + " of " + count(total.methods(), "method")));
        add(
                lines,
                "code kept",
                cut(
                        report.dependencies().stream()
                                .map(part -> number(part.codeKept()) + " of " + count(part.code(), "byte") + " in "
                                        + part.name())
                                .toList(),
                        verbose));
        add(
                lines,
                "reasons",
                cut(
                        report.causes().stream()
                                .map(cause -> count(cause.code(), "byte") + ": " + cause.reason())
                                .toList(),
                        verbose));
        List<String> open = report.openSites();
        add(
                lines,
                "lookups",
                verbose || open.isEmpty()
                        ? open
                        : List.of(count(open.size(), "place")
                                + " where a name can come from outside; a miss there is an error that names --keep"));
        List<String> unapplied = report.unappliedRules();
        add(
                lines,
                "no effect",
                verbose || unapplied.isEmpty()
                        ? unapplied
                        : List.of(count(unapplied.size(), "option")
                                + " in rule files that the jars ship; --verbose names each"));
        lines.addAll(optimized.lines.subList(files, verbose ? optimized.lines.size() : files + 1));
        List<String> findings = new ArrayList<>();
        for (ShrinkReport.Chain chain : report.chains()) {
            findings.add(chain.item() + (chain.steps().isEmpty() ? " is removed" : " stays:"));
            chain.steps().forEach(step -> findings.add("  " + step));
        }
        return new Summary(findings, optimized.warnings, lines);
    }

    /** Lists every finding. Verbosity matters only to the warnings. */
    public static Summary of(CheckReport report, boolean verbose) {
        List<String> findings = new ArrayList<>();
        int fixable = 0;
        for (Finding finding : report.findings()) {
            findings.add(describe(finding, report));
            fixable += finding.status() == CheckReport.Status.OVER && finding.fixable() ? 1 : 0;
        }
        List<String> warnings = new ArrayList<>(report.warnings());
        warnings.addAll(cut(problems(report.problems(), "not checked", verbose), verbose));
        int failures = report.failures();
        String verdict = "Checked " + count(report.classes(), "class") + ": "
                + (failures == 0 ? "nothing to fix" : count(failures, "method")) + " over the limit of "
                + count(report.limit(), "byte") + (failures == 0 ? "." : "; optimizing fixes " + number(fixable) + '.');
        String advice = "To change those methods and nothing else, optimize with the preset split.";
        return new Summary(findings, warnings, fixable == 0 ? List.of(verdict) : List.of(verdict, advice));
    }

    private static String describe(Finding finding, CheckReport report) {
        Method method = finding.method();
        MethodResult result = method.result();
        String remedy = !finding.fixable()
                ? "Phin cannot bring it under the limit: " + reason(result)
                : result.helpers().isEmpty()
                        ? "Phin shrinks it to " + count(result.sizeAfter(), "byte")
                        : "Phin splits it into " + pieces(method)
                                + (result.detail().isEmpty() ? "" : "; " + result.detail());
        String facts = method.pattern() + ": " + count(result.sizeBefore(), "byte")
                + (result.loops() ? ", loops" : ", no loop")
                + (report.samples() == 0 ? "" : ", " + share(report.samples(finding), report.samples()));
        return switch (finding.status()) {
            case OVER -> "over      " + facts + "; " + remedy;
            case ACCEPTED -> "accepted  " + facts + "; " + remedy;
            case RUNS_ONCE ->
                "note      " + facts + "; it runs once, so "
                        + (result.loops() ? "its size matters only if its loops run long" : "its size does not matter");
            case NEAR -> "near      " + facts;
        };
    }

    private static String share(int samples, int all) {
        long percent = Math.round(100.0 * samples / all);
        return (samples == 0 ? "none" : percent == 0 ? "under 1%" : percent + "%") + " of the time";
    }

    private static String shortName(Method method) {
        return MethodPattern.spell(method.owner(), method.result().name(), "");
    }

    private static String pieces(Method method) {
        return count(method.result().helpers().size() + 1, "method") + " of at most " + number(method.largestPiece());
    }

    private static String reason(MethodResult result) {
        return result.detail().isEmpty() ? phrase(result.outcome()) : result.detail();
    }

    private static String phrase(Outcome outcome) {
        return switch (outcome) {
            case REWRITTEN -> "rewritten but not split";
            case SPLIT -> "split as far as possible";
            case NO_GAIN -> "no smaller";
            case EXCLUDED -> "excluded";
            case TEMPLATE -> "copied by other tools";
            case UNSUPPORTED -> "unsupported";
            case ERROR -> "kept because of an error";
        };
    }

    private static List<String> files(Report report) {
        List<String> lines = new ArrayList<>();
        long before = 0;
        long after = 0;
        String verb = report.dryRun() ? "Would write " : "Wrote ";
        for (Report.File file : report.files()) {
            lines.add(verb + file.output() + ": " + change(file.sizeBefore(), file.sizeAfter()));
            before += file.sizeBefore();
            after += file.sizeAfter();
        }
        if (lines.size() > 1) {
            lines.add(0, "In all " + count(lines.size(), "file") + ": " + change(before, after));
        }
        return lines;
    }

    private static List<String> passes(Report report) {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, Tally> pass : report.passes().entrySet()) {
            Tally tally = pass.getValue();
            lines.add(pass.getKey() + ": " + count(tally.changes(), "change")
                    + (tally.bytesSaved() > 0 ? ", about " + count(tally.bytesSaved(), "byte") : ""));
        }
        return lines;
    }

    /** The number of changes by each pass, several to a line. */
    private static List<String> passesInBrief(Report report) {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, Tally> pass : report.passes().entrySet()) {
            String item = pass.getKey() + " x" + number(pass.getValue().changes());
            int last = lines.size() - 1;
            if (last >= 0 && lines.get(last).length() + item.length() < PASSES_WIDTH) {
                lines.set(last, lines.get(last) + ", " + item);
            } else {
                lines.add(item);
            }
        }
        return lines;
    }

    private static List<String> leftAlone(Report report) {
        List<String> parts = new ArrayList<>();
        for (Outcome outcome : Outcome.values()) {
            if (outcome != Outcome.REWRITTEN && outcome != Outcome.SPLIT && report.count(outcome) > 0) {
                parts.add(number(report.count(outcome)) + ' ' + phrase(outcome));
            }
        }
        return parts.isEmpty() ? parts : List.of(String.join(", ", parts));
    }

    /** A jar that is too new has the same problem in every class, which is worth one line. */
    private static List<String> problems(List<Copied> problems, String consequence, boolean verbose) {
        Map<Object, List<Copied>> groups = new LinkedHashMap<>();
        for (int i = 0; i < problems.size(); i++) {
            Copied problem = problems.get(i);
            groups.computeIfAbsent(verbose ? i : problem.reason(), key -> new ArrayList<>())
                    .add(problem);
        }
        List<String> lines = new ArrayList<>();
        for (List<Copied> group : groups.values()) {
            String others = group.size() == 1 ? "" : " and " + count(group.size() - 1, "other class");
            lines.add(group.getFirst().location() + others + ": " + consequence + ": "
                    + group.getFirst().reason());
        }
        return lines;
    }

    private static List<String> cut(List<String> items, boolean verbose) {
        if (verbose || items.size() <= MOST_ITEMS + 1) {
            return items;
        }
        List<String> first = new ArrayList<>(items.subList(0, MOST_ITEMS));
        first.add("and " + number(items.size() - MOST_ITEMS) + " more like these");
        return first;
    }

    private static void add(List<String> lines, String label, List<String> items) {
        for (int i = 0; i < items.size(); i++) {
            String shown = i == 0 ? label : "";
            lines.add("  " + shown + " ".repeat(12 - shown.length()) + items.get(i));
        }
    }

    private static List<String> printable(List<String> lines) {
        List<String> escaped = new ArrayList<>();
        for (String line : lines) {
            escaped.add(Text.printable(line));
        }
        return List.copyOf(escaped);
    }
}
