package dev.phin.gradle;

import dev.phin.build.Request;
import org.gradle.api.tasks.CacheableTask;

/** Makes the code of an archive smaller, and splits the methods that HotSpot will not compile. */
@CacheableTask
public abstract class PhinOptimize extends RewritingTask {
    @Override
    Request.Command command() {
        return Request.Command.OPTIMIZE;
    }
}
