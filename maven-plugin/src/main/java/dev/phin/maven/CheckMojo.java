package dev.phin.maven;

import dev.phin.build.Request.Command;
import dev.phin.build.Request.Option;
import dev.phin.build.Transcript;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    private static final String ADVICE =
            "Add the optimize goal to split them, or accept them in <excludes> or a <baseline>.";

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
        String key = key(input, Fingerprints.ofContents(input), contentsOf(profile), contentsOf(baseline));
        Path saved = stateFolder().resolve("transcript");
        // A baseline that is missing has to be written, whatever was saved.
        Transcript transcript = baseline != null && !baseline.exists() ? null : Transcript.load(saved, key);
        if (transcript == null) {
            transcript = fork(request(Command.CHECK)
                    .with(Option.INPUT, input)
                    .with(Option.PROFILE, profile)
                    .with(Option.BASELINE, baseline)
                    .with(Option.ADVICE, ADVICE));
            transcript.save(saved, key);
        } else {
            getLog().info(input + " has not changed since it was checked, with this result:");
        }
        play(transcript, report);
    }

    private static String contentsOf(@Nullable File file) throws IOException {
        return file == null ? "" : file + (file.exists() ? Fingerprints.ofContents(file.toPath()) : "");
    }

    private Path input() {
        Path attached = attached(classifier);
        File main = project.getArtifact().getFile();
        return attached != null
                ? attached
                : main != null ? main.toPath() : Path.of(project.getBuild().getOutputDirectory());
    }
}
