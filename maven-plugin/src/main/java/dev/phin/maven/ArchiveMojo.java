package dev.phin.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProjectHelper;
import org.jspecify.annotations.Nullable;

/** A goal that rewrites the archives that the project packages. */
@SuppressWarnings("NullAway.Init")
abstract class ArchiveMojo extends RewritingMojo {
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
        Plan plan = plan();
        // A parent POM's plugins come first, so the order of the POM is often not the one that its author wants.
        List<Step> repacks = plan.later().stream().filter(Step::repacks).toList();
        if (repacks.isEmpty()) {
            optimizeAll(plan, plan.later());
            return;
        }
        Step last = repacks.getLast();
        getLog().info("Waiting for " + last.plugin() + ':' + last.goal());
        List<Step> later =
                plan.later().subList(plan.later().indexOf(last), plan.later().size());
        listen((event, step) -> {
            if (hasSucceeded(event) && step.isSameAs(last)) {
                optimizeAll(plan, later);
            }
        });
    }

    private boolean hasSucceeded(ExecutionEvent event) {
        return event.getType() == ExecutionEvent.Type.MojoSucceeded && project.equals(event.getProject());
    }

    private void optimizeAll(Plan plan, List<Step> later)
            throws IOException, MojoExecutionException, MojoFailureException {
        boolean mayUnsign = stripSignatures || later.stream().anyMatch(Step::signs);
        File file = project.getArtifact().getFile();
        Path main = file != null && file.isFile() ? file.toPath() : null;
        Path attached = attached(classifier);
        boolean copied = false;
        if (attached != null) {
            optimize(attached, attached, stateFolder(), mayUnsign, true);
        } else if (classifier == null || classifier.isBlank()) {
            copied = optimizeInPlace(main, mayUnsign);
        } else if (main != null) {
            attach(main, classifier, mayUnsign);
        }
        if (main == null && attached == null && !copied && !skip) {
            if (plan.earlier().stream().noneMatch(step -> "package".equals(step.phase()))) {
                throw new MojoExecutionException("The project's artifact is not built yet; run mvn package");
            }
            getLog().info("Skipping, because the project made no archive");
        }
        if (writes() && (copied || plan.all().stream().anyMatch(step -> step.shades() || step.assembles()))) {
            // The jar plugin keeps a jar that is newer than its contents, and the next build would pack Phin's output.
            // If this file is missing, it writes it anew, and with it the jar.
            Files.deleteIfExists(Path.of(project.getBuild().getDirectory(), "maven-archiver", "pom.properties"));
        }
    }

    /** Says whether there were archives besides the main one. */
    private boolean optimizeInPlace(@Nullable Path main, boolean mayUnsign) throws IOException, MojoFailureException {
        List<Path> others = packages().unseenBesides(main);
        if (writes()) {
            List<Path> archives = new ArrayList<>(packages().leftovers());
            archives.addAll(others);
            if (main != null) {
                archives.add(main);
            }
            packages().requireNoBundleOf(archives);
        }
        if (main != null) {
            optimize(main, main, stateFolder(), mayUnsign, true);
        }
        optimizeOthers(others, "", mayUnsign);
        // Phin cannot wait for an assembly, which may be a distribution that must hold the optimized jar.
        listen((event, step) -> {
            if (!step.assembles() || !project.equals(event.getProject())) {
                return;
            }
            if (hasSucceeded(event)) {
                List<Path> made = packages().unseen();
                if (writes()) {
                    packages().requireNoBundleOf(made);
                }
                optimizeOthers(made, "-assembled", mayUnsign);
            } else {
                // What has changed since, by being signed for example, is not the assembly's work.
                for (Path archive : packages().unseen()) {
                    packages().markSeen(archive);
                }
            }
        });
        return !others.isEmpty();
    }

    private void optimizeOthers(List<Path> archives, String stage, boolean mayUnsign)
            throws IOException, MojoFailureException {
        for (Path archive : archives) {
            optimize(archive, archive, Path.of(stateFolder() + stage + '-' + archive.getFileName()), mayUnsign, false);
        }
    }

    private void attach(Path main, String classifier, boolean mayUnsign) throws IOException, MojoFailureException {
        Artifact artifact = project.getArtifact();
        String name = project.getBuild().getFinalName()
                + '-'
                + classifier
                + '.'
                + artifact.getArtifactHandler().getExtension();
        Path target = Path.of(project.getBuild().getDirectory(), name);
        optimize(main, target, stateFolder(), mayUnsign, true);
        if (writes()) {
            projectHelper.attachArtifact(project, artifact.getType(), classifier, target.toFile());
        } else {
            Files.deleteIfExists(target);
        }
    }

    /** The primary archive is the main artifact or that of the classifier, which the user's file names are for. */
    private void optimize(Path source, Path target, Path state, boolean mayUnsign, boolean isPrimary)
            throws IOException, MojoFailureException {
        if (writes()) {
            packages().requireNoSignatureOf(target);
        }
        LastBuild last = new LastBuild(state, source, mappingOf(target, isPrimary));
        optimize(source, target, last, mayUnsign, isPrimary ? report : null);
        deliver(last.mapping(), target, isPrimary);
        if (Files.exists(target)) {
            packages().markSeen(target);
        }
        if (writes()) {
            listen(new Coverage(project, last.input(), target, getLog())::protectFigures);
        }
    }

    /** Where the run is to write a mapping, if it makes one. */
    @Nullable
    Path mappingOf(Path target, boolean isPrimary) throws IOException {
        return null;
    }

    /** Tells Maven of what a run made besides the target. */
    void deliver(@Nullable Path mapping, Path target, boolean isPrimary) throws IOException {}

    private Packages packages() {
        return new Packages(project, session.getStartTime().toInstant());
    }
}
