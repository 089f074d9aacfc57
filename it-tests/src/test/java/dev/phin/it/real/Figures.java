package dev.phin.it.real;

import dev.phin.api.Report;
import dev.phin.engine.Outcome;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Sums up what a long test covered, for docs/internals/testing.md. */
final class Figures {
    private final Map<String, Sum> sums = new LinkedHashMap<>();

    private static final class Sum {
        int jars;
        long classes;
        long linked;
        long methods;
        long split;
        long unsupported;
        long codeBefore;
        long codeAfter;
    }

    void add(String run, Report report) {
        Sum sum = sumOf(run);
        sum.jars++;
        sum.classes += report.totals().classes();
        sum.methods += report.totals().methods();
        sum.split += report.count(Outcome.SPLIT);
        sum.unsupported += report.count(Outcome.UNSUPPORTED);
        sum.codeBefore += report.totals().codeBefore();
        sum.codeAfter += report.totals().codeAfter();
    }

    void add(String run, Linking linking) {
        sumOf(run).linked += linking.linked();
    }

    private Sum sumOf(String run) {
        return sums.computeIfAbsent(run, name -> new Sum());
    }

    void print() {
        sums.forEach((run, sum) -> System.out.printf(
                Locale.ROOT,
                "%s: %,d jars, %,d classes (%,d link), %,d methods (%,d split, %,d unsupported), code %,d -> %,d%n",
                run,
                sum.jars,
                sum.classes,
                sum.linked,
                sum.methods,
                sum.split,
                sum.unsupported,
                sum.codeBefore,
                sum.codeAfter));
    }
}
