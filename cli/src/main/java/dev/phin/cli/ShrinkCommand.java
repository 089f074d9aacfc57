package dev.phin.cli;

import dev.phin.api.Job;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.ShrinkOptions;
import dev.phin.api.ShrinkReport;
import dev.phin.api.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "shrink",
        description = "Remove what an application does not use of its dependencies, and optimize the rest.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin shrink app.jar                        write app-shrunk.jar",
            "  phin shrink app.jar lib/*.jar -o out/      the first input is the application",
            "  phin shrink app.jar --why ObjectMapper -n",
            "  phin shrink app.jar --keep com.acme.plugins --platform linux-x86_64"
        })
final class ShrinkCommand implements Callable<Integer> {
    @Mixin
    RewriteOptions rewrite = new RewriteOptions();

    @Option(
            names = "--main",
            order = 4,
            paramLabel = "CLASS",
            description = "An entry point, besides what the manifest or module descriptor starts.")
    List<String> mainClasses = new ArrayList<>();

    @Option(
            names = "--own",
            order = 4,
            paramLabel = "GLOB",
            description = "The application's own code, where Phin's choice is wrong.")
    List<String> own = new ArrayList<>();

    @Option(
            names = "--keep",
            order = 5,
            paramLabel = "GLOB",
            description = "More to keep, in the patterns of --include.")
    List<String> keep = new ArrayList<>();

    @Option(
            names = "--rules",
            order = 5,
            paramLabel = "FILE",
            description = "Keep rules in ProGuard's syntax. Those that the jars ship are read anyway.")
    List<Path> rules = new ArrayList<>();

    @Option(
            names = "--loaded",
            order = 6,
            paramLabel = "FILE",
            description = "A JVM's list of loaded classes, which stay whole.")
    List<Path> loaded = new ArrayList<>();

    @Option(names = "--why", order = 7, paramLabel = "GLOB", description = "Print why each match stays.")
    List<String> why = new ArrayList<>();

    @Option(
            names = "--platform",
            order = 8,
            paramLabel = "OS-ARCH",
            description = "Remove the native libraries of other platforms.")
    List<String> platforms = new ArrayList<>();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    ReportOption reportOption = new ReportOption();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        List<Job> jobs = rewrite.jobs("-shrunk", terminal, reportOption);
        Optimizer optimizer = engine.optimizer(rewrite.applyTo(engine.builder()));
        ShrinkOptions options;
        try {
            options = ShrinkOptions.builder()
                    .mainClasses(mainClasses)
                    .own(own)
                    .keep(keep)
                    .rules(rules)
                    .loaded(loaded)
                    .why(why)
                    .platforms(platforms)
                    .build();
        } catch (IllegalArgumentException e) {
            throw terminal.misuse(String.valueOf(e.getMessage()));
        }
        ShrinkReport report;
        try (ProgressView progress = terminal.progress()) {
            report = optimizer.shrink(jobs, options, progress);
        }
        terminal.print(Summary.of(report, terminal.verbose), !reportOption.toStandardOutput());
        if (reportOption.wanted()) {
            reportOption.write(JsonReport.of(report), terminal.out());
        }
        return ExitCode.OK;
    }
}
