package dev.phin.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProjectHelper;
import org.jspecify.annotations.Nullable;

/** Optimizes the project's jar, war or ear. Put it after shade or repackage, and before anything that signs. */
@Mojo(
        name = "optimize",
        defaultPhase = LifecyclePhase.PACKAGE,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
        threadSafe = true)
@SuppressWarnings("NullAway.Init")
public final class OptimizeMojo extends RewritingMojo {
    private static final String SHADE = "org.apache.maven.plugins:maven-shade-plugin";

    /**
     * Leaves the main artifact alone, and attaches its optimized form with this classifier. If an artifact with this
     * classifier is attached already, that one is optimized instead.
     */
    @Parameter(property = "phin.classifier")
    @Nullable
    String classifier;

    @Inject
    MavenProjectHelper projectHelper;

    @Override
    void run() throws IOException, MojoExecutionException, MojoFailureException {
        Path attached = attached(classifier);
        File main = project.getArtifact().getFile();
        if (attached != null) {
            optimize(attached, attached);
        } else if (main == null || !main.isFile()) {
            if (!skip) {
                throw new MojoExecutionException("The project's artifact is not built yet; run mvn package");
            }
        } else if (classifier == null || classifier.isBlank()) {
            optimize(main.toPath(), main.toPath());
        } else {
            attach(main.toPath(), classifier);
        }
        if (project.getPlugin(SHADE) != null) {
            // The jar plugin keeps a jar that is newer than its contents, and the next build would shade the shaded
            // jar. If this file is missing, it writes it anew, and with it the jar.
            Files.deleteIfExists(Path.of(project.getBuild().getDirectory(), "maven-archiver", "pom.properties"));
        }
    }

    private void attach(Path main, String classifier) throws IOException, MojoFailureException {
        Artifact artifact = project.getArtifact();
        String name = project.getBuild().getFinalName()
                + '-'
                + classifier
                + '.'
                + artifact.getArtifactHandler().getExtension();
        Path target = Path.of(project.getBuild().getDirectory(), name);
        if (optimize(main, target)) {
            projectHelper.attachArtifact(project, artifact.getType(), classifier, target.toFile());
        } else {
            Files.deleteIfExists(target);
        }
    }
}
