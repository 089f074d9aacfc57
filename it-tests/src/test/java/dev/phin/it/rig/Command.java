package dev.phin.it.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program to run in a process of its own. */
public record Command(List<String> words, Path folder) {
    private static final int MINUTES_ALLOWED = 30;

    /** How it ended. The output holds both streams. */
    public record Result(int exit, String output) {}

    /** A collection among the words counts as its elements. */
    public static Command of(Object... words) {
        return new Command(List.of(), Folders.ROOT).with(words);
    }

    public static String classPath(Collection<Path> paths) {
        return paths.stream().map(Path::toString).collect(joining(File.pathSeparator));
    }

    public Command with(Object... more) {
        List<String> all = new ArrayList<>(words);
        for (Object word : more) {
            for (Object part : word instanceof Collection<?> parts ? parts : List.of(word)) {
                all.add(part.toString());
            }
        }
        return new Command(all, folder);
    }

    public Command in(Path other) {
        return new Command(words, other);
    }

    /** Throws unless it succeeds. */
    public String output() {
        Result result = run();
        if (result.exit() != 0) {
            throw new IllegalStateException(
                    String.join(" ", words) + " ended with " + result.exit() + ":\n" + result.output());
        }
        return result.output();
    }

    public Result run() {
        try {
            Path log = Files.createTempFile("phin-", ".log");
            Process process = new ProcessBuilder(words)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                process.getOutputStream().close();
                if (!process.waitFor(MINUTES_ALLOWED, TimeUnit.MINUTES)) {
                    throw new IllegalStateException(String.join(" ", words) + " did not end");
                }
                return new Result(process.exitValue(), new String(Files.readAllBytes(log), UTF_8));
            } finally {
                process.destroyForcibly();
                Files.delete(log);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
