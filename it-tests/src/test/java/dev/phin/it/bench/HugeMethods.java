package dev.phin.it.bench;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Report;
import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import dev.phin.it.rig.Workload;
import dev.phin.it.rig.Workload.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** How fast libraries run whose hot methods are too large for HotSpot to compile. */
final class HugeMethods {
    private static final int FIRST_CALLS = 20;
    private static final double SECONDS = 4;
    private static final int ROUNDS = 2;
    private static final Command JAVA = Jdk.RUNNING.tool("java");

    /** A workload, and the name of the huge method that it spends time in. */
    private record Case(String name, String method) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final Case LAPACK = new Case("Lapack", "dhgeqz");

    private static final List<Case> CASES = List.of(
            LAPACK,
            new Case("CssParser", "jjMoveNfa_0"),
            new Case("JSqlParser", "jjMoveNfa_0"),
            new Case("JavaParser", "jjMoveNfa_0"),
            new Case("Qdox", "yyparse"),
            new Case("Mvel", "nextToken"),
            new Case("Hsqldb", "getValue"));

    private record Subject(Workload workload, Library original, Library optimized, Report.Method method) {
        static Subject of(Case chosen) throws IOException {
            Workload workload = Workload.named(chosen.name());
            Library library = Maven.fetch(workload.library());
            Path output = Folders.fresh("huge/" + chosen).resolve(library.jar().getFileName());
            Report.Method method = new Optimizer(Options.defaults())
                    .optimize(library.jar(), output).methods().stream()
                            .filter(large -> large.result().name().equals(chosen.method()))
                            .max(Comparator.comparingInt(large -> large.result().sizeBefore()))
                            .orElseThrow();
            return new Subject(workload, library, library.withJar(output), method);
        }
    }

    private HugeMethods() {}

    static void demo() throws IOException {
        Subject lapack = Subject.of(LAPACK);
        System.out.println(Table.format(
                "LAPACK's %s has %,d bytes of code, and HotSpot compiles at most 8,000. Phin left no piece over %,d.",
                LAPACK.method(),
                lapack.method().result().sizeBefore(),
                lapack.method().largestPiece()));
        Timing before = lapack.workload().run(JAVA, lapack.original(), 1, 1.5);
        System.out.println(Table.format("  original   %7.2f ms for each eigenvalue problem", before.peakMillis()));
        Timing after = agreeing(lapack.workload().run(JAVA, lapack.optimized(), 1, 3), before);
        System.out.println(Table.format(
                "  optimized  %7.2f ms, %.1f times as fast, with the same results",
                after.peakMillis(), before.peakMillis() / after.peakMillis()));
    }

    static void run(Choice choice) throws IOException {
        List<Case> cases = choice.among(CASES).pick(CASES);
        Table table = new Table(
                "Workload",
                "Method",
                "Bytes",
                "Original",
                "With the flag",
                "Optimized",
                "Speed-up",
                "Against the flag",
                "Warm-up: original",
                "With the flag",
                "Optimized");
        for (Case chosen : cases) {
            Subject subject = Subject.of(chosen);
            Workload workload = subject.workload();
            requireCompiled(subject);
            List<Timing> original = new ArrayList<>();
            List<Timing> flagged = new ArrayList<>();
            List<Timing> optimized = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                original.add(workload.run(JAVA, subject.original(), FIRST_CALLS, SECONDS));
                flagged.add(workload.run(
                        JAVA.with("-XX:-DontCompileHugeMethods"), subject.original(), FIRST_CALLS, SECONDS));
                optimized.add(workload.run(JAVA, subject.optimized(), FIRST_CALLS, SECONDS));
            }
            Timing slow = best(original);
            Timing lifted = agreeing(best(flagged), slow);
            Timing fast = agreeing(best(optimized), slow);
            table.row(
                    chosen,
                    "`" + chosen.method() + "`",
                    Table.format("%,d", subject.method().result().sizeBefore()),
                    Table.format("%.2f ms", slow.peakMillis()),
                    Table.format("%.2f ms", lifted.peakMillis()),
                    Table.format("%.2f ms", fast.peakMillis()),
                    Table.format("%.1fx", slow.peakMillis() / fast.peakMillis()),
                    Table.format("%.2fx", lifted.peakMillis() / fast.peakMillis()),
                    Table.format("%,.0f ms", slow.firstMillis()),
                    Table.format("%,.0f ms", lifted.firstMillis()),
                    Table.format("%,.0f ms", fast.firstMillis()));
        }
    }

    /** A compiler that gives up on a piece says so only in its log. A class that loads meanwhile just makes it start over. */
    private static void requireCompiled(Subject subject) throws IOException {
        Path log = subject.optimized().jar().resolveSibling("compilation.log");
        Command logging = JAVA.with(
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+PrintCompilation",
                "-XX:-DisplayVMOutput",
                "-XX:+LogVMOutput",
                "-XX:LogFile=" + log);
        subject.workload().run(logging, subject.optimized(), FIRST_CALLS, SECONDS / 2);
        List<String> pieces = Files.readAllLines(log).stream()
                .filter(line -> line.contains("::" + subject.method().result().name()))
                .toList();
        if (pieces.isEmpty()
                || pieces.stream()
                        .anyMatch(line -> line.contains("COMPILE SKIPPED") && !line.contains("class loading"))) {
            throw new IllegalStateException("HotSpot does not compile each piece; see " + log);
        }
    }

    private static Timing best(List<Timing> rounds) {
        return rounds.stream()
                .reduce((a, b) -> new Timing(
                        agreeing(a, b).answer(),
                        Math.min(a.firstMillis(), b.firstMillis()),
                        Math.min(a.peakMillis(), b.peakMillis())))
                .orElseThrow();
    }

    private static Timing agreeing(Timing timing, Timing other) {
        if (!timing.answer().equals(other.answer())) {
            throw new IllegalStateException("two runs of the workload gave different results");
        }
        return timing;
    }
}
