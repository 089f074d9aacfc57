package dev.phin.cli;

import dev.phin.analysis.InvalidIrException;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Text;
import dev.phin.cli.view.Diff;
import dev.phin.cli.view.Graph;
import dev.phin.engine.Settings;
import dev.phin.inspect.History;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.text.IrPrinter;
import dev.phin.ir.text.Names;
import dev.phin.ir.text.Syntax;
import dev.phin.pass.Context;
import dev.phin.pass.Observer;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What {@code ir} and {@code opt} share: running passes on a class, and printing the result in the chosen form. */
final class IrView {
    @Option(
            names = "--print-after-all",
            order = 2,
            description = "Print the IR, and then a diff for each pass that changed it.")
    boolean afterAll;

    @Option(names = "--dot", order = 3, description = "Print the control-flow graph for Graphviz.")
    boolean dot;

    private boolean printed;
    private boolean failed;

    /** No pass runs unless the user names some, names a preset, or asks to watch them. */
    Optimizer optimizer(EngineOptions engine, String fileOption) throws IOException {
        var parsed = engine.command.commandLine().getParseResult();
        if ((afterAll ? 1 : 0) + (dot ? 1 : 0) + (parsed.hasMatchedOption(fileOption) ? 1 : 0) > 1) {
            throw new ParameterException(
                    engine.command.commandLine(), "give only one of --print-after-all, --dot and " + fileOption);
        }
        boolean wanted =
                List.of("--passes", "--preset", "--disable", "--split-limit", "--print-after-all", "--html").stream()
                        .anyMatch(parsed::hasMatchedOption);
        Options.Builder options = engine.builder();
        return engine.optimizer(wanted ? options : options.passes(List.of()));
    }

    /** Runs the passes on the whole class, and prints the chosen functions with their helpers. */
    void show(ClassUnit unit, List<Function> chosen, Names names, Settings settings, Terminal terminal)
            throws IOException {
        boolean whole = chosen.size() == unit.functions().size();
        // This also gives things the names that they have when no pass runs.
        String before = print(unit, whole, chosen, names);
        if (afterAll) {
            History<?> history = History.ofText(chosen, names);
            transform(unit, settings, history, terminal);
            StringBuilder out = new StringBuilder(before);
            for (Function function : chosen) {
                var steps = history.stepsOf(function);
                for (int i = 1; i < steps.size(); i++) {
                    out.append("\n; "
                            + Syntax.escape(function + " after " + steps.get(i).pass()) + "\n");
                    out.append(Diff.of(steps.get(i - 1).text(), steps.get(i).text(), terminal.colors()));
                }
            }
            emit(out.toString(), terminal);
            return;
        }
        transform(unit, settings, Observer.NONE, terminal);
        List<Function> result = whole
                ? unit.functions()
                : chosen.stream().flatMap(it -> History.family(it).stream()).toList();
        if (dot) {
            for (Function function : result) {
                emit(Graph.dot(function, names), terminal);
            }
        } else {
            emit(settings.pipeline().passes().isEmpty() ? before : print(unit, whole, result, names), terminal);
        }
    }

    /** Returns whether every pass succeeded, and reports those that did not. */
    boolean transform(ClassUnit unit, Settings settings, Observer observer, Terminal terminal) {
        Context context = settings.pipeline().run(unit, settings.policy(), observer);
        for (Context.Failure failure : context.failures()) {
            Throwable cause = failure.cause();
            fail(
                    cause instanceof InvalidIrException
                            ? "the pass " + failure.pass() + " broke " + cause.getMessage()
                            : "the pass " + failure.pass() + " failed on " + failure.function() + ": " + cause,
                    terminal);
            if (terminal.verbose) {
                cause.printStackTrace(terminal.err());
            }
        }
        return context.failures().isEmpty();
    }

    /** Reports a problem that does not stop the command, but does decide its exit code. */
    void fail(String problem, Terminal terminal) {
        terminal.err().println("phin: " + Text.printable(problem));
        failed = true;
    }

    int exitCode() {
        return failed ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private static String print(ClassUnit unit, boolean whole, List<Function> functions, Names names) {
        return whole ? IrPrinter.print(unit, names) : IrPrinter.excerpt(unit, functions, names);
    }

    private void emit(String text, Terminal terminal) {
        terminal.out().print(printed ? "\n" + text : text);
        terminal.out().flush();
        printed = true;
    }
}
