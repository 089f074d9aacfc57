package dev.phin.cli;

import dev.phin.api.Retrace;
import dev.phin.archive.ArchiveException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "retrace",
        description = "Restore the names and lines of a stack trace, or of a log that has some.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin retrace app-shrunk.mapping crash.txt",
            "  tail -f server.log | phin retrace app-shrunk.mapping"
        })
@SuppressWarnings("NullAway.Init")
final class RetraceCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "MAPPING", description = "As shrink --rename, ProGuard or R8 wrote it.")
    Path mapping;

    @Parameters(index = "1", arity = "0..1", paramLabel = "TRACE", description = "Default: standard input.")
    String trace = "-";

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        Retrace retrace = new Retrace(mapping);
        try (BufferedReader lines =
                TextFiles.open(trace.equals("-") ? System.in : Files.newInputStream(Path.of(trace)))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                retrace.restore(line).forEach(terminal.out()::println);
            }
        } catch (IOException e) {
            throw ArchiveException.cannot("read", trace, e);
        }
        return ExitCode.OK;
    }
}
