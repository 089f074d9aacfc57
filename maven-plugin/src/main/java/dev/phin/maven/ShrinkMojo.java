package dev.phin.maven;

import dev.phin.archive.Staging;
import dev.phin.build.Request;
import dev.phin.build.Request.Command;
import dev.phin.build.Request.Option;
import dev.phin.build.RuleFiles;
import dev.phin.cache.Stamps;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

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

    /** The application's own code. The default is the packages of this module's classes, or none under <code>rulesOnly</code>. */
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

    /** Infers no more than ProGuard and R8 do, and shrinks the application's own code too. */
    @Parameter(property = "phin.rulesOnly", defaultValue = "false")
    boolean rulesOnly;

    /** Shortens the names that the program cannot observe, and attaches the mapping with the type <code>mapping</code>. */
    @Parameter(property = "phin.rename", defaultValue = "false")
    boolean rename;

    /** Where renaming writes its mapping. The default is beside the archive, ending in <code>.mapping</code>. */
    @Parameter(property = "phin.mapping")
    @Nullable
    File mapping;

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
                rulesOnly,
                rename,
                Stamps.of(RuleFiles.withIncluded(paths(rules))),
                Stamps.of(paths(loaded)));
    }

    @Override
    Request request() {
        return request(Command.SHRINK)
                .with(Option.MAIN, items(mainClasses))
                .with(Option.OWN, items(own))
                .with(Option.OWN_CLASSES, project.getBuild().getOutputDirectory())
                .with(Option.KEEP, items(keep))
                .with(Option.RULES, paths(rules))
                .with(Option.LOADED, paths(loaded))
                .with(Option.WHY, items(why))
                .with(Option.PLATFORM, items(platforms))
                .with(Option.RULES_ONLY, rulesOnly)
                .with(Option.RENAME, rename);
    }

    @Override
    @Nullable
    Path mappingOf(Path target, boolean isPrimary) throws IOException {
        if (mapping == null || !isPrimary) {
            return rename ? beside(target) : null;
        }
        Staging.checkSpares(mapping.toPath(), List.of(target), "the mapping; give it a name such as app.mapping");
        return mapping.toPath();
    }

    private static Path beside(Path archive) {
        return Path.of(archive.toString().replaceFirst("\\.[jwe]ar$", "") + ".mapping");
    }

    @Override
    void deliver(@Nullable Path file, Path target, boolean isPrimary) throws IOException {
        if (!writes() || !beside(target).equals(file)) {
            // An earlier build's would restore wrong names.
            Files.deleteIfExists(beside(target));
        }
        if (!writes() || file == null) {
            return;
        }
        if (isPrimary) {
            projectHelper.attachArtifact(project, "mapping", StringUtils.trimToNull(classifier), file.toFile());
        }
        for (Artifact other : isPrimary ? List.<Artifact>of() : List.copyOf(project.getAttachedArtifacts())) {
            if (target.toFile().equals(other.getFile())) {
                projectHelper.attachArtifact(project, "mapping", other.getClassifier(), file.toFile());
            }
        }
    }

    private static List<Path> paths(List<File> files) {
        return files.stream().filter(Objects::nonNull).map(File::toPath).toList();
    }
}
