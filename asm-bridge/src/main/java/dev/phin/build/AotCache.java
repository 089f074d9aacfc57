package dev.phin.build;

import dev.phin.archive.Staging;
import dev.phin.cache.Stamps;
import dev.phin.cache.Trim;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's ahead-of-time cache of Phin's classes, loaded and linked. The first run that lacks it has a second JVM make
 * it meanwhile. A run is only slower without it, so no failure here reaches the build.
 */
final class AotCache implements Closeable {
    private static final long MOST_BYTES = 200 << 20;

    /** An empty file stands for an attempt that is under way or has failed. */
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofHours(1);

    private final Staging staging = new Staging();
    private List<String> options = List.of();
    private @Nullable Attempt attempt;

    private record Attempt(Process process, Path staged, Path file) {}

    AotCache(Fork fork, List<String> jvmOptions, @Nullable Path cache) {
        try {
            if (cache != null) {
                open(fork, jvmOptions, Files.createDirectories(cache.resolve("jvm")));
            }
        } catch (IOException unwritableOrTaken) {
            // The run goes without.
        }
    }

    private void open(Fork fork, List<String> jvmOptions, Path folder) throws IOException {
        List<Path> files = new ArrayList<>(fork.classPath());
        files.addAll(Stamps.jdkFiles(fork.javaHome()));
        Path file = folder.resolve(Stamps.digest(jvmOptions + Stamps.of(files)) + ".aot");
        Instant now = Instant.now();
        if (file.toFile().length() > 0) {
            // By default the JVM trusts the file, and would crash on a damaged one.
            options = List.of("-XX:AOTCache=" + file, "-XX:+VerifySharedSpaces");
            Files.setLastModifiedTime(file, FileTime.from(now));
        } else if (file.toFile().lastModified() < now.minus(BETWEEN_ATTEMPTS).toEpochMilli()) {
            // Not truncated, since another build may just have finished it and a JVM mapped it.
            Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Files.setLastModifiedTime(file, FileTime.from(now));
            Trim.to(MOST_BYTES, folder);
            Path staged = staging.pathIn(folder);
            List<String> training = new ArrayList<>(jvmOptions);
            // Only C2 gains from profiles, and machine code might not suit the next machine to get this directory.
            training.addAll(
                    List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTRecordTraining", "-XX:-AOTAdapterCaching"));
            training.add("-XX:AOTCacheOutput=" + staged);
            ProcessBuilder command = fork.command(training, Training.class.getName(), staging.pathIn(folder));
            attempt = new Attempt(command.redirectOutput(Redirect.DISCARD).start(), staged, file);
        }
    }

    /** What makes a JVM start from the cache, if there is one yet. */
    List<String> options() {
        return options;
    }

    @Override
    public void close() {
        try (staging) {
            if (attempt != null && Fork.await(attempt.process) == 0) {
                Files.move(attempt.staged, attempt.file, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException notMade) {
            // A later run tries again.
        }
    }
}
