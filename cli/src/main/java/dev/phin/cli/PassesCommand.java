package dev.phin.cli;

import dev.phin.api.Text;
import dev.phin.pass.Pass;
import dev.phin.pipeline.Passes;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;

@Command(
        name = "passes",
        description = "List the passes, and the order in which each preset runs them.",
        sortOptions = false)
final class PassesCommand implements Callable<Integer> {
    @Mixin
    PassPath passPath = new PassPath();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        Passes passes;
        try {
            passes = new Passes(passPath.load());
        } catch (IllegalArgumentException e) {
            throw new ParameterException(terminal.command.commandLine(), e.getMessage(), e);
        }
        PrintWriter out = terminal.out();
        int width = passes.all().stream()
                .mapToInt(pass -> pass.name().length())
                .max()
                .orElse(0);
        for (Pass pass : passes.all()) {
            out.println(Text.printable(
                    pass.name() + " ".repeat(width + 2 - pass.name().length()) + pass.description()));
        }
        out.println();
        out.println(Text.printable("--preset default: " + String.join(",", passes.preset(false))));
        out.println(Text.printable("--preset size:    " + String.join(",", passes.preset(true))));
        out.println("--preset split:   the default's, on methods over the limit alone");
        return ExitCode.OK;
    }
}
