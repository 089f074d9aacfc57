package dev.phin.cli;

import dev.phin.api.ColdJvm;
import dev.phin.api.HeapTooSmallException;
import dev.phin.api.SignedInputException;
import dev.phin.api.Text;
import dev.phin.engine.SelfCheckException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code phin} command. It finds the subcommand, and turns failures into a line of text and an exit code. */
@Command(
        name = "phin",
        description = "Makes JVM bytecode smaller, and splits the methods that are too large for HotSpot to compile.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin optimize app.jar      write app-optimized.jar",
            "  phin shrink app.jar        also remove what it does not use of its dependencies",
            "  phin check app.jar         list the methods that HotSpot will not compile",
            "  phin ir app.jar Lexer#next print a method in SSA form",
            "  phin optimize --help       show a command's options",
            "",
            "@FILE reads arguments from a file."
        })
public final class Main implements CommandLine.IExecutionExceptionHandler, CommandLine.IParameterExceptionHandler {
    private record Subcommand(String name, Class<?> type) {}

    private static final List<Subcommand> SUBCOMMANDS = List.of(
            new Subcommand("optimize", OptimizeCommand.class),
            new Subcommand("shrink", ShrinkCommand.class),
            new Subcommand("retrace", RetraceCommand.class),
            new Subcommand("check", CheckCommand.class),
            new Subcommand("ir", IrCommand.class),
            new Subcommand("opt", IrOptCommand.class),
            new Subcommand("passes", PassesCommand.class),
            new Subcommand("bisect", BisectCommand.class),
            new Subcommand("generate-completion", AutoComplete.GenerateCompletion.class),
            new Subcommand("help", CommandLine.HelpCommand.class));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    @SuppressWarnings("DefaultCharset") // A terminal expects the encoding of its platform.
    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("optimize")) {
            ColdJvm.tuneAll();
        }
        System.exit(run(new PrintWriter(System.out, true), new PrintWriter(System.err, true), args));
    }

    /** Runs a command line, and returns the exit code. Results go to {@code out}, and all else to {@code err}. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        try {
            List<String> args = ArgFiles.expand(arguments);
            CommandLine line = commandLine(args).setOut(out).setErr(err);
            if (args.isEmpty()) {
                line.usage(err);
                return ExitCode.USAGE;
            }
            return line.execute(args.toArray(new String[0]));
        } catch (IOException e) {
            err.println("phin: " + Text.printable(String.valueOf(e.getMessage())));
            return ExitCode.USAGE;
        } catch (OutOfMemoryError e) {
            err.println("phin: " + HeapTooSmallException.advice());
            return ExitCode.SOFTWARE;
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static CommandLine commandLine(List<String> args) {
        Main main = new Main();
        CommandLine line = new CommandLine(main);
        line.getCommandSpec().versionProvider(new Version());
        for (Subcommand subcommand : subcommandsFor(args)) {
            line.addSubcommand(subcommand.name, subcommand.type);
        }
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setColorScheme(CommandLine.Help.defaultColorScheme(args.contains("--no-color") ? Ansi.OFF : Ansi.AUTO))
                .setExecutionExceptionHandler(main)
                .setParameterExceptionHandler(main);
    }

    /** Reflecting on a command takes time, so only help, completion and mistakes pay for all of them. */
    private static List<Subcommand> subcommandsFor(List<String> args) {
        for (Subcommand subcommand : SUBCOMMANDS) {
            boolean isOwn = subcommand.type.getPackageName().equals(Main.class.getPackageName());
            if (args.indexOf(subcommand.name) == 0 && isOwn) {
                return List.of(subcommand);
            }
        }
        return SUBCOMMANDS;
    }

    @Override
    public int handleParseException(ParameterException failure, String[] args) {
        CommandLine line = failure.getCommandLine();
        PrintWriter err = line.getErr();
        err.println("phin: " + Text.printable(String.valueOf(failure.getMessage())));
        UnmatchedArgumentException.printSuggestions(failure, err);
        err.println("See '" + line.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    @Override
    public int handleExecutionException(Exception thrown, CommandLine line, ParseResult parsed) {
        Throwable failure = thrown instanceof CommandLine.ExecutionException ? thrown.getCause() : thrown;
        if (failure instanceof OutOfMemoryError outOfMemory) {
            throw outOfMemory;
        }
        boolean expected = failure instanceof IOException
                || failure instanceof UncheckedIOException
                || failure instanceof InvalidPathException
                || failure instanceof SelfCheckException;
        String message = expected && failure != null
                ? failure.getMessage()
                : "internal error: " + failure + "; --verbose shows where";
        if (failure instanceof SignedInputException) {
            message += "; use --strip-signatures and sign the result, or --exclude it by name";
        }
        line.getErr().println("phin: " + Text.printable(String.valueOf(message)));
        if (parsed.expandedArgs().contains("--verbose") || parsed.expandedArgs().contains("-v")) {
            thrown.printStackTrace(line.getErr());
        }
        return ExitCode.SOFTWARE;
    }
}
