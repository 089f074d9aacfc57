package dev.phin.gradle;

import dev.phin.archive.Staging;
import dev.phin.build.Fork;
import dev.phin.build.Request;
import dev.phin.build.Transcript;
import dev.phin.cache.Stamps;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.inject.Inject;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemLocationProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.logging.Logger;
import org.gradle.api.logging.Logging;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.VerificationException;
import org.gradle.workers.WorkAction;
import org.gradle.workers.WorkParameters;

/** Runs a request on the copy of Phin that the plugin carries, which no other plugin's libraries can displace. */
abstract class ForkAction implements WorkAction<ForkAction.Parameters> {
    private static final Logger LOG = Logging.getLogger(ForkAction.class);

    interface Parameters extends WorkParameters {
        Property<Request> getRequest();

        DirectoryProperty getJavaHome();

        DirectoryProperty getRuntimeDirectory();

        ConfigurableFileCollection getPassPath();

        ListProperty<String> getJvmArgs();

        DirectoryProperty getCache();

        DirectoryProperty getDirectory();

        RegularFileProperty getReport();
    }

    @Inject
    public ForkAction() {}

    @Override
    public void execute() {
        Parameters work = getParameters();
        try {
            List<Path> classPath = new ArrayList<>(
                    List.of(unpack(path(work.getRuntimeDirectory()).get())));
            work.getPassPath().forEach(jar -> classPath.add(jar.toPath()));
            Fork fork = new Fork(
                    path(work.getJavaHome()).get(),
                    classPath,
                    work.getJvmArgs().get(),
                    path(work.getCache()).getOrNull(),
                    path(work.getDirectory()).get());
            String failure = fork.run(work.getRequest().get())
                    .play(
                            new Transcript.Log(LOG::lifecycle, LOG::warn, LOG::error),
                            path(work.getReport()).getOrNull());
            if (failure != null) {
                throw new VerificationException(failure);
            }
        } catch (IOException e) {
            throw new GradleException(String.valueOf(e.getMessage()), e);
        }
    }

    private static Provider<Path> path(FileSystemLocationProperty<?> location) {
        return location.getAsFile().map(File::toPath);
    }

    /** One copy serves all projects, and keeps its time, so that the JVM's cache of its classes stays valid. */
    private static synchronized Path unpack(Path folder) throws IOException {
        byte[] bytes;
        try (InputStream in = Objects.requireNonNull(ForkAction.class.getResourceAsStream("phin.jar"))) {
            bytes = in.readAllBytes();
        }
        Path jar = folder.resolve(Stamps.digest(bytes) + ".jar");
        if (!Files.exists(jar) || !Arrays.equals(Files.readAllBytes(jar), bytes)) {
            Staging.replace(jar, bytes);
        }
        return jar;
    }
}
