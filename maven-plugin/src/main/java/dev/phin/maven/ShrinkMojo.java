package dev.phin.maven;

import dev.phin.api.Job;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Progress;
import dev.phin.api.ShrinkOptions;
import dev.phin.api.ShrinkReport;
import dev.phin.api.Summary;
import dev.phin.archive.Entry;
import dev.phin.archive.Input;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/**
 * Removes what the application does not use of the dependencies that are packed with it, and optimizes the rest. It
 * waits for shade and repackage. Put it before anything that signs.
 */
@Mojo(
        name = "shrink",
        defaultPhase = LifecyclePhase.PACKAGE,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
        threadSafe = true)
public final class ShrinkMojo extends ArchiveMojo {
    /** Entry points, besides what the manifest starts. */
    @Parameter(property = "phin.main")
    List<String> mainClasses = new ArrayList<>();

    /** The application's own code. The default is the packages of this module's classes. */
    @Parameter(property = "phin.own")
    List<String> own = new ArrayList<>();

    /** More packages, classes or methods to keep. */
    @Parameter(property = "phin.keep")
    List<String> keep = new ArrayList<>();

    /** Files of keep rules in ProGuard's syntax. */
    @Parameter(property = "phin.rules")
    List<File> rules = new ArrayList<>();

    /** A JVM's lists of loaded classes, which stay whole. */
    @Parameter(property = "phin.loaded")
    List<File> loaded = new ArrayList<>();

    /** Logs why each match stays. */
    @Parameter(property = "phin.why")
    List<String> why = new ArrayList<>();

    /** If there are any, such as <code>linux-x86_64</code>, the native libraries of other platforms go. */
    @Parameter(property = "phin.platforms")
    List<String> platforms = new ArrayList<>();

    /** The other dependencies are in the archive, and would keep themselves whole. */
    @Override
    boolean isOutside(Artifact dependency) {
        return List.of(Artifact.SCOPE_PROVIDED, Artifact.SCOPE_SYSTEM).contains(dependency.getScope());
    }

    @Override
    List<Object> settings() throws IOException {
        return List.of(
                mainClasses,
                own,
                keep,
                why,
                platforms,
                Fingerprints.ofStamps(paths(rules)),
                Fingerprints.ofStamps(paths(loaded)));
    }

    @Override
    Transcript rewrite(Optimizer optimizer, Job job, Path target) throws IOException {
        ShrinkOptions options = ShrinkOptions.builder()
                .mainClasses(items(mainClasses))
                .own(items(own).isEmpty() ? ownPackages() : items(own))
                .keep(items(keep))
                .rules(paths(rules))
                .loaded(paths(loaded))
                .why(items(why))
                .platforms(items(platforms))
                .build();
        ShrinkReport result =
                optimizer.shrink(List.of(job), options, Progress.NONE).withOutput(target);
        return transcribe(Summary.of(result, verbose), report == null ? null : JsonReport.of(result));
    }

    private static List<Path> paths(List<File> files) {
        return files.stream().filter(Objects::nonNull).map(File::toPath).toList();
    }

    private List<String> ownPackages() throws IOException {
        Path classes = Path.of(project.getBuild().getOutputDirectory());
        if (!Files.isDirectory(classes)) {
            return List.of();
        }
        try (Input input = new Input(classes)) {
            return input.root().entries().stream()
                    .map(Entry::className)
                    .filter(Objects::nonNull)
                    .map(name -> name.replaceFirst("/[^/]*$", ""))
                    .distinct()
                    .toList();
        }
    }
}
