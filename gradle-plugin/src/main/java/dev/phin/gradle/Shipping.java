package dev.phin.gradle;

import java.io.File;
import java.util.List;
import java.util.Map;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ConfigurationPublications;
import org.gradle.api.distribution.DistributionContainer;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.CopySpec;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;

/** Puts a result in the archive's place, where the user has asked for that. */
record Shipping(
        Project project,
        PhinExtension phin,
        Application application,
        TaskProvider<PhinOptimize> optimize,
        TaskProvider<PhinShrink> shrink) {
    /** The variants that hold each archive. */
    private static final Map<String, List<String>> VARIANTS =
            Map.of("jar", List.of("apiElements", "runtimeElements"), "shadowJar", List.of("shadowRuntimeElements"));

    private static final Map<String, String> DISTRIBUTIONS =
            Map.of("jar", "main", "shadowJar", "shadow", "bootJar", "boot");

    /** The archive as users will get it. */
    Provider<RegularFile> shipped() {
        Provider<Provider<RegularFile>> archive = phin.getDistribute()
                .orElse(phin.getPublish())
                .map(this::result)
                .orElse(application.archive().map(AbstractArchiveTask::getArchiveFile));
        return archive.flatMap(file -> file);
    }

    private Provider<RegularFile> result(String command) {
        return switch (command) {
            case "optimize" -> optimize.flatMap(RewritingTask::getArchiveFile);
            case "shrink" -> shrink.flatMap(RewritingTask::getArchiveFile);
            default ->
                throw new InvalidUserDataException(
                        "phin.publish and phin.distribute take optimize or shrink, not " + command);
        };
    }

    void replaceArchive() {
        if (phin.getPublish().isPresent()) {
            publish(result(phin.getPublish().get()));
        }
        if (phin.getDistribute().isPresent()) {
            distribute(phin.getDistribute().get());
        }
    }

    private void publish(Provider<RegularFile> result) {
        AbstractArchiveTask archive = application.archive().get();
        List<String> variants = VARIANTS.get(archive.getName());
        if (variants == null) {
            throw new InvalidUserDataException("phin.publish cannot replace the archive of " + archive.getName()
                    + " in a component; give your publication artifact(tasks.phinOptimize.flatMap { it.archiveFile })");
        }
        for (String name : variants) {
            ConfigurationPublications variant =
                    project.getConfigurations().getByName(name).getOutgoing();
            File replaced = archive.getArchiveFile().get().getAsFile();
            variant.getArtifacts().removeIf(artifact -> artifact.getFile().equals(replaced));
            variant.artifact(
                    result,
                    artifact -> artifact.setClassifier(
                            archive.getArchiveClassifier().getOrElse("")));
        }
    }

    private void distribute(String command) {
        AbstractArchiveTask archive = application.archive().get();
        String name = DISTRIBUTIONS.get(archive.getName());
        if (name == null || !project.getPluginManager().hasPlugin("application")) {
            throw new InvalidUserDataException(
                    "phin.distribute needs the application plugin, and the archive of jar, shadowJar or bootJar");
        }
        CopySpec contents = project.getExtensions()
                .getByType(DistributionContainer.class)
                .getByName(name)
                .getContents();
        // The files keep their names, which the start scripts list.
        Provider<String> fileName = archive.getArchiveFileName();
        contents.into("lib", lib -> lib.from(result(command)).rename(_ -> fileName.get()));
        ConfigurableFileCollection replaced = project.files(archive.getArchiveFile());
        if (command.equals("shrink")) {
            contents.into("lib", lib -> lib.from(shrink.flatMap(PhinShrink::getLibrariesDirectory)));
            replaced.from(shrink.get().getLibraries());
        }
        contents.exclude(entry -> replaced.contains(entry.getFile()));
    }
}
