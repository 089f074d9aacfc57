package dev.phin.maven;

import dev.phin.api.CheckReport;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Progress;
import dev.phin.api.Summary;
import dev.phin.api.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Fails the build on a method that HotSpot will not compile. It reads the artifact, or before packaging the classes. */
@Mojo(
        name = "check",
        defaultPhase = LifecyclePhase.VERIFY,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
        threadSafe = true)
public final class CheckMojo extends PhinMojo {
    /** Checks the attached artifact with this classifier instead of the main one. */
    @Parameter(property = "phin.classifier")
    @Nullable
    String classifier;

    @Override
    void run() throws IOException, MojoFailureException {
        Path input = input();
        if (skip || !Files.exists(input)) {
            getLog().info(skip ? "Skipping, because phin.skip is set" : "Skipping, because there are no classes");
            return;
        }
        CheckReport result = new Optimizer(options().build()).check(List.of(input), Progress.NONE);
        Summary summary = Summary.of(result, verbose);
        for (int i = 0; i < summary.findings().size(); i++) {
            if (result.findings().get(i).status() == CheckReport.Status.OVER) {
                getLog().error(summary.findings().get(i));
            } else {
                getLog().info(summary.findings().get(i));
            }
        }
        log(summary);
        if (report != null) {
            write(report, JsonReport.of(result));
        }
        if (result.failures() > 0) {
            throw new MojoFailureException(Text.count(result.failures(), "method") + " over the limit of "
                    + Text.count(result.limit(), "byte") + ". Add the optimize goal to split them, or accept them in "
                    + "<excludes>.");
        }
    }

    private Path input() {
        Path attached = attached(classifier);
        File main = project.getArtifact().getFile();
        return attached != null
                ? attached
                : main != null ? main.toPath() : Path.of(project.getBuild().getOutputDirectory());
    }
}
