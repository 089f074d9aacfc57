package dev.phin.cli;

import dev.phin.api.CheckReport;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "List the methods that HotSpot will not compile, and what Phin would do about them.",
        abbreviateSynopsis = true,
        sortOptions = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:No method is over the limit, apart from accepted ones and those that run once.",
            "1:The check failed.",
            "2:The command line is wrong.",
            "3:A method is over the limit."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  phin check app.jar", "  phin check build/classes --exclude 'com.acme.Tables#fill' --report -"})
final class CheckCommand implements Callable<Integer> {
    static final int FOUND = 3;

    @Parameters(paramLabel = "IN", arity = "1..*", description = "A jar, war, ear, directory or class file.")
    List<Path> inputs = new ArrayList<>();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Option(
            names = "--profile",
            order = 20,
            paramLabel = "FILE.jfr",
            description = "A flight recording of the program. Ranks the methods by the time spent in them.")
    @Nullable
    Path profile;

    @Option(
            names = "--baseline",
            order = 21,
            paramLabel = "FILE",
            description = "Accept the methods in this file. If it is missing, write it with those found now.")
    @Nullable
    Path baseline;

    @Mixin
    ReportOption reportOption = new ReportOption();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        Optimizer optimizer = engine.optimizer(engine.builder().profile(profile).baseline(baseline));
        reportOption.checkSpares(
                Stream.concat(inputs.stream(), Stream.of(profile, baseline).filter(Objects::nonNull))
                        .toList());
        CheckReport report;
        try (ProgressView progress = terminal.progress()) {
            report = optimizer.check(inputs, progress);
        }
        terminal.print(Summary.of(report, terminal.verbose), !reportOption.toStandardOutput());
        if (reportOption.wanted()) {
            reportOption.write(JsonReport.of(report), terminal);
        }
        return report.failures() == 0 ? ExitCode.OK : FOUND;
    }
}
