package dev.phin.gradle;

import dev.phin.build.Request;
import java.io.File;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.OutputFile;
import org.gradle.work.DisableCachingByDefault;

/** A task that writes a new form of its archive. */
@DisableCachingByDefault(because = "its subclasses decide")
public abstract class RewritingTask extends PhinTask {
    /** The result. The default is in {@code build/libs}, with {@code -optimized} or {@code -shrunk} in its name. */
    @OutputFile
    public abstract RegularFileProperty getArchiveFile();

    @Override
    void addOwnOptions(Request request) {
        File output = getArchiveFile().get().getAsFile();
        if (output.equals(getInput().get().getAsFile())) {
            throw new InvalidUserDataException(
                    output + " is the input of " + getPath() + ", and Gradle cannot track a file that two tasks write");
        }
        request.with(Request.Option.OUTPUT, relative(output));
    }
}
