package dev.phin.cli;

import dev.phin.api.Summary;
import dev.phin.api.Text;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say how much to print, and the printing. Results go to standard output, and the rest to error. */
@SuppressWarnings("NullAway.Init")
final class Terminal {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = {"-q", "--quiet"},
            order = 90,
            description = "Print only results, warnings and errors.")
    boolean quiet;

    @Option(
            names = {"-v", "--verbose"},
            order = 91,
            description = "Print whole lists, and the stack trace of an error.")
    boolean verbose;

    @Option(names = "--no-color", order = 92, description = "Print no colours, as NO_COLOR does.")
    boolean noColor;

    @Option(
            names = {"-h", "--help"},
            order = 93,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    /** The command line, for a page to show. */
    String invocation() {
        StringBuilder line = new StringBuilder("phin");
        for (String word : command.root().commandLine().getParseResult().originalArgs()) {
            line.append(' ').append(word.matches("[\\w./,:=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'");
        }
        return line.toString();
    }

    void warn(String warning) {
        err().println("warning: " + Text.printable(warning));
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }

    /** A mistake in the command line. */
    ParameterException misuse(String problem) {
        return new ParameterException(command.commandLine(), problem);
    }

    /** Code goes only to files, and {@code -o -} should not make one of that name. */
    void checkOutputName(@Nullable Object output) {
        if (output != null && (output.toString().isEmpty() || output.toString().equals("-"))) {
            throw misuse("--output needs the name of a file or directory");
        }
    }

    /** Whether standard output may carry colours. */
    boolean colors() {
        String noColorVariable = System.getenv("NO_COLOR");
        return !noColor && (noColorVariable == null || noColorVariable.isEmpty()) && isTerminal(1);
    }

    ProgressView progress() {
        return new ProgressView(err(), !quiet && isTerminal(2) ? ProgressView.SOON : ProgressView.NEVER);
    }

    /** The findings are left out when a report takes their place on standard output. */
    void print(Summary summary, boolean findings) {
        if (findings) {
            for (String finding : summary.findings()) {
                out().println(finding);
            }
        }
        for (String warning : summary.warnings()) {
            warn(warning);
        }
        if (!quiet) {
            for (String line : summary.lines()) {
                err().println(line);
            }
        }
    }

    /** The console speaks only for standard input and output together, so the system is asked where it can be. */
    @SuppressWarnings("SystemConsoleNull") // Java 25 returns null again.
    private static boolean isTerminal(int descriptor) {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            Console console = System.console();
            return console != null && console.isTerminal();
        }
    }
}
