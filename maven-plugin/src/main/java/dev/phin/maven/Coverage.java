package dev.phin.maven;

import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.archive.Input;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.internal.data.CRC64;
import org.jacoco.core.tools.ExecFileLoader;

/**
 * Keeps JaCoCo's figures those of a build without Phin. JaCoCo knows a class by a checksum and counts its
 * instructions, so both the tests and the report must see the classes as they were compiled.
 *
 * @param project the module whose archive or classes were optimized
 * @param original a copy of what they were before
 */
record Coverage(MavenProject project, Path original, Path optimized, Log log) {
    static boolean hasAgent(MavenProject project) {
        return project.getProperties().values().stream()
                .map(String::valueOf)
                .anyMatch(value -> value.contains("-javaagent:") && value.contains("jacoco"));
    }

    /** For optimized classes, which the tests and the report both read. */
    void refuseJacoco(ExecutionEvent event, Step step) throws MojoFailureException {
        if (step.measuresCoverage() && uses(event.getSession(), event.getProject())) {
            throw conflict();
        }
    }

    MojoFailureException conflict() {
        return new MojoFailureException("JaCoCo would count the optimized code in " + optimized
                + " instead of yours. Choose one: -Dphin.skip to measure coverage, -Djacoco.skip to test optimized"
                + " code, or the goal optimize in place of optimize-classes, followed by mvn clean");
    }

    /** For an optimized archive: measured tests get the original, and no report is made if some did not. */
    void protectFigures(ExecutionEvent event, Step step) throws IOException, MojoFailureException {
        MavenProject current = event.getProject();
        boolean starts = event.getType() == ExecutionEvent.Type.MojoStarted;
        if (step.runsTests() && hasAgent(current)) {
            if (!starts) {
                replace(current, original, optimized);
            } else if (replace(current, optimized, original)) {
                log.info("JaCoCo is on, so these tests use " + optimized + " as it was before Phin");
            }
        } else if (starts && step.reportsCoverage() && uses(event.getSession(), current)) {
            if (ranOptimized(event.getSession(), current, step)) {
                throw new MojoFailureException("JaCoCo measured classes of " + optimized
                        + " after Phin optimized them, and would report them as never run. Choose one: mvn clean verify"
                        + " -Dphin.skip to measure coverage, or -Djacoco.skip to test optimized code");
            }
        }
    }

    private boolean uses(MavenSession session, MavenProject module) {
        return withUpstream(session, module).contains(project);
    }

    private static List<MavenProject> withUpstream(MavenSession session, MavenProject module) {
        List<MavenProject> modules =
                new ArrayList<>(session.getProjectDependencyGraph().getUpstreamProjects(module, true));
        modules.add(module);
        return modules;
    }

    /** Failsafe takes the module's own artifact, and both it and Surefire take those of the dependencies. */
    private static boolean replace(MavenProject module, Path from, Path to) {
        File old = from.toFile();
        List<Artifact> found = Stream.concat(Stream.of(module.getArtifact()), module.getArtifacts().stream())
                .filter(artifact -> old.equals(artifact.getFile()))
                .toList();
        found.forEach(artifact -> artifact.setFile(to.toFile()));
        return !found.isEmpty();
    }

    /** A test may start the archive by its path, or find its classes packed into another. */
    private boolean ranOptimized(MavenSession session, MavenProject module, Step report) throws IOException {
        List<MavenProject> reported =
                report.goal().equals("report-aggregate") ? withUpstream(session, module) : List.of(module);
        if (!reported.contains(project)) {
            return false;
        }
        ExecutionDataStore ran = executionData(reported);
        Predicate<String> counts = name -> ran.contains(name)
                && reported.stream()
                        .anyMatch(each -> new File(each.getBuild().getOutputDirectory(), name + ".class").isFile());
        Set<Long> changed = checksums(optimized, counts);
        changed.removeAll(checksums(original, counts));
        return changed.stream().anyMatch(checksum -> ran.get(checksum) != null);
    }

    private static ExecutionDataStore executionData(List<MavenProject> modules) throws IOException {
        ExecFileLoader loader = new ExecFileLoader();
        for (MavenProject module : modules) {
            Path target = Path.of(module.getBuild().getDirectory());
            if (Files.isDirectory(target)) {
                try (Stream<Path> files =
                        Files.find(target, 2, (file, _) -> file.toString().endsWith(".exec"))) {
                    for (Path file : files.toList()) {
                        loader.load(file.toFile());
                    }
                }
            }
        }
        return loader.getExecutionDataStore();
    }

    private static Set<Long> checksums(Path archive, Predicate<String> wanted) throws IOException {
        Set<Long> checksums = new HashSet<>();
        try (Input input = new Input(archive)) {
            for (Container container : input.root().tree()) {
                for (Entry entry : container.entries()) {
                    String name = entry.className();
                    if (name != null && wanted.test(name)) {
                        checksums.add(CRC64.classId(entry.read()));
                    }
                }
            }
        }
        return checksums;
    }
}
