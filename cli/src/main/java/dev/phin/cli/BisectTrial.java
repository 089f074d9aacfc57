package dev.phin.cli;

import dev.phin.api.Bisection;
import dev.phin.api.Job;
import dev.phin.api.Text;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The command that {@code bisect} runs on each trial's output. */
final class BisectTrial implements Bisection.Test {
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final int SLOWDOWN = 10;

    private final ProcessBuilder builder;
    private final Path log;
    private final Terminal terminal;
    private @Nullable Duration timeout;

    /** Without a timeout, the first run has none and sets the pace for the others. */
    BisectTrial(List<String> words, Job job, Path log, @Nullable Duration timeout, Terminal terminal) {
        this.log = log;
        this.timeout = timeout;
        this.terminal = terminal;
        builder = new ProcessBuilder(words.stream().map(word -> aim(word, job)).toList());
        builder.environment().put("PHIN_OUTPUT", job.output().toAbsolutePath().toString());
        builder.redirectErrorStream(true).redirectOutput(log.toFile());
    }

    /** Puts the output in the place of {@code {}}, and of the input where that is a word or on a class path. */
    private static String aim(String word, Job job) {
        String output = job.output().toAbsolutePath().toString();
        List<String> parts = new ArrayList<>();
        for (String part : word.split(File.pathSeparator, -1)) {
            boolean isInput = new File(part).exists() && isSame(part, job.input());
            parts.add(isInput ? output : part.replace("{}", output));
        }
        return String.join(File.pathSeparator, parts);
    }

    private static boolean isSame(String name, Path path) {
        return Path.of(name)
                .toAbsolutePath()
                .normalize()
                .equals(path.toAbsolutePath().normalize());
    }

    @Override
    public boolean passes(String description) throws IOException {
        long start = System.nanoTime();
        Process process = builder.start();
        Thread onShutdown = new Thread(() -> stop(process));
        Runtime.getRuntime().addShutdownHook(onShutdown);
        try {
            process.getOutputStream().close();
            boolean ended = process.waitFor(timeout == null ? Long.MAX_VALUE : timeout.toNanos(), TimeUnit.NANOSECONDS);
            if (timeout == null) {
                timeout = GRACE.plusNanos(SLOWDOWN * (System.nanoTime() - start));
            }
            boolean passes = ended && process.exitValue() == 0;
            if (!terminal.quiet) {
                String verdict = passes ? "passes" : ended ? "fails" : "times out";
                terminal.err().println("With " + Text.printable(description) + ": " + verdict);
            }
            if (terminal.verbose) {
                printOutput(Integer.MAX_VALUE);
            }
            return passes;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } finally {
            stop(process);
            Runtime.getRuntime().removeShutdownHook(onShutdown);
        }
    }

    /** Shows the last lines of what the latest run printed. */
    void printOutput(int count) throws IOException {
        List<String> lines = TextFiles.read(log.toString()).lines().toList();
        for (String line : lines.subList(Math.max(0, lines.size() - count), lines.size())) {
            terminal.err().println("  | " + Text.printable(line.replace("\t", "    ")));
        }
    }

    private static void stop(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
