package dev.phin.cli;

import dev.phin.api.Bisection;
import dev.phin.api.Inspector;
import dev.phin.api.Job;
import dev.phin.api.MethodPattern;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Text;
import dev.phin.archive.Staging;
import dev.phin.cli.view.Diff;
import dev.phin.engine.Settings;
import dev.phin.inspect.History;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.text.Names;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bisect",
        description = "Find the method and the pass that make a command fail.",
        customSynopsis = "phin bisect [OPTIONS] IN -- COMMAND...",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin bisect app.jar -- java -jar app.jar --self-test",
            "  phin bisect lib.jar --preset size -- ./test.sh {}",
            "  phin bisect app.jar --shrink --preset size --rename -- java -jar {} --self-test",
            "  phin bisect lib.jar -o server/lib/lib.jar -- make check"
        })
@SuppressWarnings("NullAway.Init")
final class BisectCommand implements Callable<Integer> {
    private static final int LINES_SHOWN = 10;

    @Parameters(
            index = "0",
            paramLabel = "IN",
            description = "A jar, war, ear, directory or class file. It is not changed.")
    Path input;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "Exits with 0 if all is well. Each trial's path replaces {} and IN, and is in $PHIN_OUTPUT.")
    List<String> command = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 1,
            paramLabel = "OUT",
            description = "Where to write each trial. Default: a temporary file.")
    @Nullable
    Path output;

    @Option(
            names = "--timeout",
            order = 2,
            paramLabel = "SECONDS",
            description = "A longer run fails. Default: 10, plus ten times the first run.")
    @Nullable
    Integer timeout;

    @Option(names = "--strip-signatures", order = 20, description = "Unsign a signed jar, which is otherwise refused.")
    boolean stripSignatures;

    @Option(
            names = "--self-check",
            order = 21,
            description = "Verify the IR after each pass, and write each method anew even if it is no smaller.")
    boolean selfCheck;

    @Option(names = "--shrink", order = 3, description = "Shrink each trial, with the options of shrink.")
    boolean shrinks;

    @Mixin
    ShrinkingOptions shrinking = new ShrinkingOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        Options options = engine.optimizer(
                        engine.builder().stripSignatures(stripSignatures).selfCheck(selfCheck))
                .options();
        terminal.checkOutputName(output);
        if (!shrinks && shrinking.isGiven(terminal)) {
            throw terminal.misuse("the options of shrink need --shrink");
        }
        if (output != null && Staging.resolve(output).equals(Staging.resolve(input))) {
            throw terminal.misuse("trials cannot replace IN; give -o another path");
        }
        if (timeout != null && timeout < 1) {
            throw terminal.misuse("the timeout must be at least 1, not " + timeout);
        }
        try (Staging staging = new Staging()) {
            Path folder = Files.createDirectory(staging.pathIn(Path.of(System.getProperty("java.io.tmpdir"))));
            String name = String.valueOf(input.toAbsolutePath().normalize().getFileName());
            Job job = new Job(input, output == null ? folder.resolve("trial").resolve(name) : output);
            Duration limit = timeout == null ? null : Duration.ofSeconds(timeout);
            BisectTrial test = new BisectTrial(command, job, folder.resolve("log"), limit, terminal);
            bisect(new Bisection(options, shrinks ? shrinking.build(terminal) : null, job, test), test);
        }
        return ExitCode.OK;
    }

    private void bisect(Bisection bisection, BisectTrial test) throws IOException {
        if (bisection.failsUntouched()) {
            test.printOutput(LINES_SHOWN);
            throw new IOException(
                    shrinks
                            ? "the command fails even when code is only removed; see --keep and --loaded"
                            : "the command fails even when no method is optimized");
        }
        if (!bisection.failsWithout(List.of())) {
            throw new IOException("the command passes with every method optimized; does it use {}, IN or -o's path?");
        }
        test.printOutput(LINES_SHOWN);
        List<String> culprits = bisection.culprits();
        if (culprits.isEmpty()) {
            throw new IOException("the command both passed and failed with no method optimized");
        }
        if (culprits.stream().anyMatch(Bisection::isChange)) {
            culprits.forEach(each -> terminal.out()
                    .println((Bisection.isChange(each) ? "Change: " : "Method: ") + Text.printable(each)));
            String change =
                    culprits.stream().filter(Bisection::isChange).findFirst().orElseThrow();
            terminal.out().println("Avoid it with: --keep " + shellWord(change.substring(change.indexOf(' ') + 1)));
            return;
        }
        int count = bisection.passesNeeded(culprits);
        Map<String, String> changes = changes(bisection.only(culprits), culprits, count - 1);
        String culprit = changes.isEmpty()
                ? culprits.getFirst()
                : changes.keySet().iterator().next();
        boolean others = bisection.failsWithout(List.of(culprit));

        PrintWriter out = terminal.out();
        changes.values().forEach(out::println);
        out.println("Method: " + Text.printable(culprit));
        culprits.stream()
                .filter(other -> !other.equals(culprit))
                .forEach(other -> out.println("  with: " + Text.printable(other)));
        out.println("Pass:   "
                + (count == 0
                        ? "none; lifting and lowering are enough"
                        : Text.printable(bisection.pipeline().get(count - 1)) + " (number " + count
                                + " in the pipeline)"));
        out.println("Avoid it with: --exclude " + shellWord(culprit));
        if (others) {
            out.println(
                    "The command still fails with that method excluded. Bisect again, with the option, for the next.");
        }
    }

    /** By method: its IR before and after the pass at this index, if that changed it. */
    private Map<String, String> changes(Optimizer optimizer, List<String> methods, int index) throws IOException {
        Map<String, String> changes = new LinkedHashMap<>();
        try (Inspector inspector = new Inspector(optimizer, List.of(input))) {
            for (Inspector.Item item : inspector.classes()) {
                String prefix = item.name().replace('/', '.') + '.';
                ClassUnit unit = methods.stream().anyMatch(method -> method.startsWith(prefix))
                        ? item.specimen().get().lift(problem -> {})
                        : null;
                if (unit != null) {
                    describe(unit, inspector.settings(), index, changes);
                }
            }
        }
        return changes;
    }

    private void describe(ClassUnit unit, Settings settings, int index, Map<String, String> changes) {
        List<Function> functions = List.copyOf(unit.functions());
        History<?> history = History.ofText(functions, new Names());
        settings.pipeline().run(unit, settings.policy(), history);
        for (Function function : functions) {
            String method = MethodPattern.spell(unit.name(), function.name(), function.descriptor());
            String before = null;
            for (History.Step<?> step : history.stepsOf(function)) {
                String pass = Text.printable(step.pass());
                if (step.index() == index) {
                    String after = "; after " + pass + "\n" + step.text();
                    changes.put(
                            method,
                            before == null
                                    ? after
                                    : "; before " + pass + "\n" + before + "\n" + after + "\n; the difference\n"
                                            + Diff.of(before, step.text(), terminal.colors()));
                }
                before = step.text();
            }
        }
    }

    /** A pattern for the method that a shell passes on as it is. A wildcard stands for what cannot be typed. */
    private static String shellWord(String method) {
        StringBuilder word = new StringBuilder("'");
        for (int i = 0; i < method.length(); i++) {
            char c = method.charAt(i);
            word.append(c < ' ' || c > '~' || c == '\'' || c == '#' ? '?' : c);
        }
        return word.append('\'').toString();
    }
}
