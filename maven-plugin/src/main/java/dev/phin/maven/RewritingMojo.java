package dev.phin.maven;

import dev.phin.build.Request;
import dev.phin.build.Request.Command;
import dev.phin.build.Request.Option;
import dev.phin.build.Transcript;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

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

    @Inject
    LifecycleExecutor lifecycle;

    final Plan plan() throws MojoExecutionException {
        return Plan.around(execution, session, lifecycle);
    }

    /** Whether the goal is to change anything, beyond undoing what it did in an earlier build. */
    final boolean writes() {
        return !skip && !dryRun;
    }

    /**
     * Makes the target the optimized form of the source, if the goal {@link #writes}. The two may be the same.
     *
     * @param mayUnsign whether a signature that was put on the last build's output may be removed
     */
    final void optimize(Path source, Path target, LastBuild last, boolean mayUnsign, @Nullable File reportFile)
            throws IOException, MojoFailureException {
        if (skip) {
            last.undo(source, mayUnsign);
            getLog().info("Skipping, because phin.skip is set");
            return;
        }
        String key =
                key(source, target, String.valueOf(last.mapping()), selfCheck, stripSignatures, dryRun, settings());
        boolean keepsSignature = !mayUnsign && last.isSignedOutput(target);
        Transcript transcript = last.transcriptFor(source, key, keepsSignature && source.equals(target));
        if (transcript == null) {
            last.undo(source, mayUnsign);
            transcript = fork(request()
                    .with(Option.INPUT, source)
                    .with(Option.OUTPUT, last.begin())
                    .with(Option.DESTINATION, target)
                    .with(Option.MAPPING, last.mapping())
                    .with(Option.SELF_CHECK, selfCheck)
                    .with(Option.STRIP_SIGNATURES, stripSignatures)
                    .with(Option.DRY_RUN, dryRun));
            if (!dryRun) {
                last.record(source, key, transcript);
                last.redo(target);
            }
        } else {
            getLog().info(target + " is up to date; the build that made it said:");
            if (!dryRun && !keepsSignature) {
                last.redo(target);
            }
        }
        play(transcript, reportFile);
    }

    /** What else the goal's output depends on. */
    List<Object> settings() throws IOException {
        return List.of();
    }

    /** The goal's command, with the options that only it has. */
    Request request() {
        return request(Command.OPTIMIZE);
    }
}
