package dev.phin.maven;

import dev.phin.api.CheckReport;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Progress;
import dev.phin.api.Summary;
import dev.phin.api.Text;
import dev.phin.maven.Transcript.Kind;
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

    /** A flight recording of the program, by which the methods are ranked. */
    @Parameter(property = "phin.profile")
    @Nullable
    File profile;

    /** A file of the methods to accept. If it is missing, it is written with those that are found. */
    @Parameter(property = "phin.baseline")
    @Nullable
    File baseline;

    @Override
    void run() throws IOException, MojoFailureException {
        Path input = input();
        if (skip || !Files.exists(input)) {
            getLog().info(skip ? "Skipping, because phin.skip is set" : "Skipping, because there are no classes");
            return;
        }
        Options options = options()
                .profile(profile == null ? null : profile.toPath())
                .baseline(baseline == null ? null : baseline.toPath())
                .build();
        String key = key(options, input, Fingerprints.ofContents(input), contentsOf(profile), contentsOf(baseline));
        Path saved = stateFolder().resolve("transcript");
        // A baseline that is missing has to be written, whatever was saved.
        Transcript transcript = baseline != null && !baseline.exists() ? null : Transcript.load(saved, key);
        if (transcript == null) {
            transcript = transcribe(new Optimizer(options).check(List.of(input), Progress.NONE));
            transcript.save(saved, key);
        } else {
            getLog().info(input + " has not changed since it was checked, with this result:");
        }
        transcript.play(getLog(), report == null ? null : report.toPath());
    }

    private static String contentsOf(@Nullable File file) throws IOException {
        return file == null ? "" : file + (file.exists() ? Fingerprints.ofContents(file.toPath()) : "");
    }

    private Transcript transcribe(CheckReport result) throws IOException {
        Transcript transcript = new Transcript();
        Summary summary = Summary.of(result, verbose);
        for (int i = 0; i < summary.findings().size(); i++) {
            boolean over = result.findings().get(i).status() == CheckReport.Status.OVER;
            transcript.add(over ? Kind.ERROR : Kind.INFO, summary.findings().get(i));
        }
        transcript.add(summary);
        if (report != null) {
            transcript.add(Kind.REPORT, JsonReport.of(result));
        }
        if (result.failures() > 0) {
            transcript.add(
                    Kind.FAILURE,
                    Text.count(result.failures(), "method") + " over the limit of "
                            + Text.count(result.limit(), "byte")
                            + ". Add the optimize goal to split them, or accept them in "
                            + "<excludes> or a <baseline>.");
        }
        return transcript;
    }

    private Path input() {
        Path attached = attached(classifier);
        File main = project.getArtifact().getFile();
        return attached != null
                ? attached
                : main != null ? main.toPath() : Path.of(project.getBuild().getOutputDirectory());
    }
}
