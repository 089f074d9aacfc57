package dev.phin.maven;

import dev.phin.api.ColdJvm;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Report;
import dev.phin.api.Summary;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal that optimizes, and that does not repeat work whose input and settings have not changed. */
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

    /** Makes the target the optimized form of the source, and says whether it did. The two may be the same. */
    final boolean optimize(Path source, Path target) throws IOException, MojoFailureException {
        LastBuild last = new LastBuild(stateFolder());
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
        String key = key(options, source, target, selfCheck, stripSignatures, dryRun);
        Transcript transcript = last.transcriptFor(source, key);
        if (transcript == null) {
            ColdJvm.tune();
            Optimizer optimizer = new Optimizer(options);
            last.undo(source);
            transcript = transcribe(optimizer.optimize(source, last.begin()).withOutput(target));
            if (!dryRun) {
                last.record(source, key, transcript);
            }
        } else {
            getLog().info(target + " is up to date; the build that made it said:");
        }
        if (!dryRun) {
            last.redo(target);
        }
        play(transcript);
        return !dryRun;
    }

    private Transcript transcribe(Report result) throws IOException {
        Transcript transcript = new Transcript();
        transcript.add(Summary.of(result, verbose));
        if (report != null) {
            transcript.add(Transcript.Kind.REPORT, JsonReport.of(result));
        }
        return transcript;
    }
}
