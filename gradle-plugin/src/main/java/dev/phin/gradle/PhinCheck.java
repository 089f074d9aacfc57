package dev.phin.gradle;

import dev.phin.build.Request;
import dev.phin.build.Request.Option;
import javax.inject.Inject;
import org.gradle.api.tasks.CacheableTask;

/** Fails on a method that HotSpot will not compile, unless it is in {@code excludes} or the baseline. */
@CacheableTask
public abstract class PhinCheck extends PhinTask implements CheckingOptions {
    private static final String ADVICE =
            "Ship the result of phinOptimize to split them, or accept them in phin.excludes or a phin.baseline.";

    /** For Gradle to call. */
    @Inject
    public PhinCheck() {
        // A baseline that is missing has to be written, whatever an earlier build or the build cache says.
        getOutputs()
                .upToDateWhen(task -> ((PhinCheck) task)
                        .getBaseline()
                        .map(file -> file.getAsFile().exists())
                        .getOrElse(true));
    }

    @Override
    Request.Command command() {
        return Request.Command.CHECK;
    }

    @Override
    void addOwnOptions(Request request) {
        request.with(Option.PROFILE, relative(getProfile()))
                .with(Option.BASELINE, relative(getBaseline()))
                .with(Option.ADVICE, ADVICE);
    }
}
