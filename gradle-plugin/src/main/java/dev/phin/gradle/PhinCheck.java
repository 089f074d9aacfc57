package dev.phin.gradle;

import dev.phin.build.Request;
import org.gradle.api.tasks.CacheableTask;

/** Fails on a method that HotSpot will not compile, unless it is in {@code excludes}. */
@CacheableTask
public abstract class PhinCheck extends PhinTask {
    @Override
    Request.Command command() {
        return Request.Command.CHECK;
    }

    @Override
    void addOwnOptions(Request request) {}
}
