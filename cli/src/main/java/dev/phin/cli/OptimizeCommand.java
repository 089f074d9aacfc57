package dev.phin.cli;

import dev.phin.api.Job;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Report;
import dev.phin.api.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "optimize",
        description = "Optimize archives, directories or class files.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin optimize app.jar                        write app-optimized.jar",
            "  phin optimize app.jar -o app.jar -cp 'lib/*'",
            "  phin optimize lib/*.jar -o optimized-lib/",
            "  phin optimize app.war --preset size --exclude 'bcprov-*.jar'",
            "  phin optimize build/classes --dry-run --report -"
        })
final class OptimizeCommand implements Callable<Integer> {
    @Mixin
    RewriteOptions rewrite = new RewriteOptions();

    @Option(
            names = "--cache",
            order = 22,
            paramLabel = "DIR",
            description = "Save results here, and reuse those of earlier runs. The output is the same.")
    @Nullable
    Path cache;

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    ReportOption reportOption = new ReportOption();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        List<Job> jobs = rewrite.jobs("-optimized", terminal, reportOption);
        Optimizer optimizer = engine.optimizer(rewrite.applyTo(engine.builder()));
        optimizer = cache == null ? optimizer : optimizer.withCache(cache);
        Report report;
        try (ProgressView progress = terminal.progress()) {
            report = optimizer.optimize(jobs, progress);
        }
        terminal.print(Summary.of(report, terminal.verbose), false);
        if (reportOption.wanted()) {
            reportOption.write(JsonReport.of(report), terminal);
        }
        return ExitCode.OK;
    }
}
