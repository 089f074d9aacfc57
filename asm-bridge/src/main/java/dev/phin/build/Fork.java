package dev.phin.build;

import dev.phin.archive.Staging;
import dev.phin.build.Transcript.Kind;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs requests in a new JVM that starts as the launcher's does. In the build's own JVM, whose compilers and collector
 * are set for long runs, the same work takes half as long again and three times the memory.
 *
 * @param javaHome a JDK that can run Phin
 * @param classPath Phin, its dependencies and the user's passes
 * @param jvmArgs the user's, which follow those in {@code PHIN_OPTS}
 * @param cache where to keep what speeds up later runs; null for the launcher's folder
 * @param directory what a request's paths are relative to
 */
public record Fork(
        Path javaHome,
        List<Path> classPath,
        List<String> jvmArgs,
        @Nullable Path cache,
        Path directory) {
    private static final List<String> COMPILER = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:CompileThresholdScaling=0.15",
            "-XX:C1MaxInlineSize=16",
            "-XX:C1MaxInlineLevel=3",
            "-XX:-RangeCheckElimination",
            "-XX:-UsePerfData");

    private static final List<String> COLLECTOR =
            List.of("-XX:+UseParallelGC", "-Xms128m", "-XX:+UseCompactObjectHeaders", "-Xlog:disable");

    /** Any other option might clash with the collector, its heap or the cache of classes, and so replaces them. */
    private static final String HARMLESS = "-D.*|-Xss.*|-Xmx(\\d+[gG]|([2-9]\\d\\d|\\d{4,})[mM])";

    /**
     * Gives what the run said, which includes all that its JVM printed.
     *
     * @throws IOException with a message for the user, if the run could not be done
     */
    public Transcript run(Request request) throws IOException {
        List<String> own = userOptions();
        boolean isTuned = own.stream().allMatch(option -> option.matches(HARMLESS));
        List<String> options = new ArrayList<>(COMPILER);
        if (isTuned) {
            options.addAll(COLLECTOR);
            options.add(Runtime.getRuntime().availableProcessors() <= 4 ? "-Xmn40m" : "-XX:GCTimeRatio=9");
        }
        Path folder = cacheFolder();
        try (AotCache classes = new AotCache(this, options, isTuned ? folder : null)) {
            options.addAll(classes.options());
            options.addAll(own);
            return run(request.copy().with(Request.Option.CACHE, folder), options);
        }
    }

    private List<String> userOptions() {
        List<String> options =
                new ArrayList<>(List.of(environment("PHIN_OPTS", "").split("\\s+", -1)));
        options.removeIf(String::isEmpty);
        options.addAll(jvmArgs);
        return options;
    }

    private @Nullable Path cacheFolder() {
        if (cache != null || "".equals(System.getenv("PHIN_CACHE"))) {
            return cache;
        }
        String caches = environment("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        return Path.of(environment("PHIN_CACHE", caches + "/phin")).toAbsolutePath();
    }

    private static String environment(String name, String otherwise) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? otherwise : value;
    }

    private Transcript run(Request request, List<String> options) throws IOException {
        try (Staging scratch = new Staging()) {
            Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
            Path question = scratch.pathIn(temporary);
            Path answer = scratch.pathIn(temporary);
            Path printed = scratch.pathIn(temporary);
            request.writeTo(question);
            options.addFirst("-Djava.io.tmpdir=" + temporary);
            int exit = await(command(options, Worker.class.getName(), question, answer)
                    .redirectOutput(printed.toFile())
                    .start());
            String output =
                    new String(Files.readAllBytes(printed), Charset.forName(System.getProperty("native.encoding")));
            Transcript transcript = Transcript.load(answer, Worker.KEY);
            if (transcript == null) {
                throw new IOException(("Phin's JVM ended with exit code " + exit + "\n" + output).strip());
            }
            String fault = transcript.text(Kind.FAULT);
            if (!fault.isEmpty()) {
                throw new IOException((fault + output).strip());
            }
            transcript.add(Kind.INFO, output);
            return transcript;
        }
    }

    ProcessBuilder command(List<String> options, String mainClass, Path... arguments) {
        List<String> words = new ArrayList<>();
        words.add(javaHome.resolve("bin/java").toString());
        words.addAll(options);
        words.add("-cp");
        words.add(String.join(
                File.pathSeparator, classPath.stream().map(Path::toString).toList()));
        words.add(mainClass);
        for (Path argument : arguments) {
            words.add(argument.toString());
        }
        ProcessBuilder command =
                new ProcessBuilder(words).directory(directory.toFile()).redirectErrorStream(true);
        // They are meant for the build's JVM, and may name another collector or an agent.
        command.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return command;
    }

    /** The exit code. A build that is cancelled takes the process with it. */
    static int await(Process process) throws InterruptedIOException {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }
}
