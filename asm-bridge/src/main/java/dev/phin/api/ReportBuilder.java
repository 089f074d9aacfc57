package dev.phin.api;

import dev.phin.api.Report.Copied;
import dev.phin.api.Report.Method;
import dev.phin.api.Report.Totals;
import dev.phin.archive.Entry;
import dev.phin.engine.ClassResult;
import dev.phin.engine.ClassResult.Tally;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sums results as they come, and keeps only the methods that someone may want to read about. */
final class ReportBuilder {
    private static final int LARGEST = 25;

    private final Options options;
    private final List<Report.File> files = new ArrayList<>();
    private final int[] outcomes = new int[Outcome.values().length];
    private final Map<String, Tally> passes = new HashMap<>();
    private final Map<String, Totals> packages = new HashMap<>();
    private final List<Method> methods = new ArrayList<>();
    private final List<Method> largest = new ArrayList<>();
    private final List<Copied> skipped = new ArrayList<>();
    private final List<Copied> problems = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private Totals totals = Totals.ZERO;

    ReportBuilder(Options options) {
        this.options = options;
    }

    void add(Report.File file) {
        files.add(file);
    }

    void skip(String location, String reason) {
        skipped.add(new Copied(location, reason));
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    void add(Entry entry, ClassResult result, int sizeAfter) {
        if (result.problem() == null && !result.name().equals(entry.className())) {
            skip(entry.location(), "the class's name does not match its path");
        } else {
            add(entry.location(), entry.size(), sizeAfter, result);
        }
    }

    void add(String location, long sizeBefore, int sizeAfter, ClassResult result) {
        String problem = result.problem();
        if (problem != null) {
            problems.add(new Copied(location, problem));
        }
        long codeBefore = 0;
        long codeAfter = 0;
        for (MethodResult method : result.methods()) {
            codeBefore += method.sizeBefore();
            codeAfter += method.sizeAfter();
            for (MethodResult.Helper helper : method.helpers()) {
                codeAfter += helper.size();
            }
            add(new Method(location, result.name(), method));
        }
        for (Map.Entry<String, Tally> pass : result.passes().entrySet()) {
            pass.getValue().addTo(passes, pass.getKey());
        }
        Totals own = new Totals(1, result.methods().size(), sizeBefore, sizeAfter, codeBefore, codeAfter);
        totals = totals.plus(own);
        String name = result.name();
        String packageName =
                name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.');
        packages.put(
                packageName, packages.getOrDefault(packageName, Totals.ZERO).plus(own));
    }

    @SuppressWarnings("EnumOrdinal")
    private void add(Method method) {
        MethodResult result = method.result();
        outcomes[result.outcome().ordinal()]++;
        boolean notable = switch (result.outcome()) {
            case SPLIT, TEMPLATE, UNSUPPORTED, ERROR -> true;
            case REWRITTEN, NO_GAIN, EXCLUDED -> Check.isNear(result.sizeBefore(), options.splitLimit());
        };
        if (notable) {
            methods.add(method);
        }
        int rank = largest.size();
        while (rank > 0 && largest.get(rank - 1).result().sizeBefore() < result.sizeBefore()) {
            rank--;
        }
        if (rank < LARGEST) {
            largest.add(rank, method);
            if (largest.size() > LARGEST) {
                largest.remove(LARGEST);
            }
        }
    }

    Report build(List<String> moreWarnings) {
        warnings.addAll(moreWarnings);
        Map<Outcome, Integer> counts = new EnumMap<>(Outcome.class);
        Outcome[] all = Outcome.values();
        for (int i = 0; i < all.length; i++) {
            counts.put(all[i], outcomes[i]);
        }
        return new Report(new Report.Values(
                options.preset(),
                options.splitLimit(),
                options.dryRun(),
                files,
                totals,
                counts,
                passes,
                packages,
                methods,
                largest,
                skipped,
                problems,
                warnings));
    }
}
