package dev.phin.cli;

import dev.phin.api.Job;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.ShrinkOptions;
import dev.phin.api.ShrinkReport;
import dev.phin.api.Summary;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "shrink",
        description = "Remove what an application does not use of its dependencies, and optimize the rest.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin shrink app.jar                        write app-shrunk.jar",
            "  phin shrink app.jar lib/*.jar -o out/      the first input is the application",
            "  phin shrink app.jar --preset size --rename the smallest, with a mapping for phin retrace",
            "  phin shrink app.jar --why ObjectMapper -n",
            "  phin shrink app.jar --keep com.acme.plugins --platform linux-x86_64"
        })
final class ShrinkCommand implements Callable<Integer> {
    @Mixin
    RewriteOptions rewrite = new RewriteOptions();

    @Mixin
    ShrinkingOptions shrinking = new ShrinkingOptions();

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
        ShrinkOptions options = shrinking.build(terminal);
        ShrinkReport report;
        try (ProgressView progress = terminal.progress()) {
            report = optimizer.shrink(jobs, options, progress);
        }
        terminal.print(Summary.of(report, terminal.verbose), !reportOption.toStandardOutput());
        if (reportOption.wanted()) {
            reportOption.write(JsonReport.of(report), terminal);
        }
        return ExitCode.OK;
    }
}
