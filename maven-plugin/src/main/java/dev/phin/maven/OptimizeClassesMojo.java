package dev.phin.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Optimizes the compiled classes in place, so that unit tests run on optimized code. */
@Mojo(
        name = "optimize-classes",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
        threadSafe = true)
public final class OptimizeClassesMojo extends RewritingMojo {
    @Override
    void run() throws IOException, MojoFailureException {
        Path classes = Path.of(project.getBuild().getOutputDirectory());
        if (!Files.isDirectory(classes)) {
            getLog().info("Skipping, because there are no classes");
            return;
        }
        LastBuild last = new LastBuild(stateFolder(), classes);
        optimize(classes, classes, last, stripSignatures, report);
        if (writes() && !Fingerprints.same(classes, last.input())) {
            Coverage coverage = new Coverage(project, last.input(), classes, getLog());
            if (Coverage.hasAgent(project)) {
                throw coverage.conflict();
            }
            listen(coverage::refuseJacoco);
        }
    }
}
