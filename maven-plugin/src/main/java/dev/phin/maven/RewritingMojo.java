package dev.phin.maven;

import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Report;
import dev.phin.api.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal that optimizes, and that does not repeat work whose input and settings have not changed. */
@SuppressWarnings("NullAway.Init")
abstract class RewritingMojo extends PhinMojo {
    /** Verifies the IR after each pass, writes each method anew even if it is no smaller, and fails on any error. */
    @Parameter(property = "phin.selfCheck", defaultValue = "false")
    boolean selfCheck;

    /** Removes the signatures of a signed input, which otherwise fails the build. */
    @Parameter(property = "phin.stripSignatures", defaultValue = "false")
    boolean stripSignatures;

    /** Reports what would happen, and leaves the code as the compiler wrote it. */
    @Parameter(property = "phin.dryRun", defaultValue = "false")
    boolean dryRun;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
    MojoExecution execution;

    final LastBuild lastBuild() {
        String name = execution.getGoal() + '-' + execution.getExecutionId().replaceAll("[^\\w.-]", "_");
        return new LastBuild(Path.of(project.getBuild().getDirectory(), "phin", name));
    }

    /** Makes the target the optimized form of the source, and says whether it did. The two may be the same. */
    final boolean optimize(Path source, Path target) throws IOException {
        LastBuild last = lastBuild();
        if (skip) {
            last.undo(source);
            getLog().info("Skipping, because phin.skip is set");
            return false;
        }
        Options options = options()
                .selfCheck(selfCheck)
                .stripSignatures(stripSignatures)
                .dryRun(dryRun)
                .build();
        Optimizer optimizer = new Optimizer(options);
        String settings = settings(options);
        boolean reportMissing = report != null && !report.exists();
        if (!dryRun && !reportMissing && last.covers(source, settings)) {
            last.redo(target);
            getLog().info(target + " is up to date");
            return true;
        }
        last.undo(source);
        Report result = optimizer.optimize(source, last.begin()).withOutput(target);
        log(Summary.of(result, verbose));
        if (report != null) {
            write(report, JsonReport.of(result));
        }
        if (!dryRun) {
            last.record(source, settings);
            last.redo(target);
        }
        return !dryRun;
    }

    /** All that the output depends on, apart from the input. */
    private String settings(Options options) throws IOException {
        List<Path> files = new ArrayList<>(options.classPath());
        for (Artifact own : execution.getMojoDescriptor().getPluginDescriptor().getArtifacts()) {
            files.add(own.getFile().toPath());
        }
        Path jdkHome = options.jdk();
        files.add((jdkHome == null ? Path.of(System.getProperty("java.home")) : jdkHome).resolve("release"));
        List<Object> values = List.of(
                preset, passes, disable, includes, excludes, splitLimit, selfCheck, stripSignatures, "" + report);
        return values + "\n" + Fingerprints.ofStamps(files);
    }
}
