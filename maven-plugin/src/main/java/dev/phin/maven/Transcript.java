package dev.phin.maven;

import dev.phin.api.Summary;
import dev.phin.archive.Staging;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;
import org.jspecify.annotations.Nullable;

/**
 * All that a run has to say: its log, its report and its verdict. A build that skips the work says the same again.
 *
 * <p>It is saved as one file, in which each line starts with its kind.
 */
final class Transcript {
    enum Kind {
        INFO,
        WARNING,
        ERROR,
        /** A line of the JSON report. */
        REPORT,
        /** Why the build fails. */
        FAILURE
    }

    private record Line(Kind kind, String text) {}

    private final List<Line> lines = new ArrayList<>();

    void add(Kind kind, String text) {
        text.lines().forEach(line -> lines.add(new Line(kind, line)));
    }

    void add(Summary summary) {
        summary.warnings().forEach(warning -> add(Kind.WARNING, warning));
        summary.lines().forEach(line -> add(Kind.INFO, line));
    }

    /** Saves it under a key, which stands for all that the run depended on. */
    void save(Path file, String key) throws IOException {
        StringBuilder text = new StringBuilder(key).append('\n');
        for (Line line : lines) {
            text.append(line.kind).append(' ').append(line.text).append('\n');
        }
        Staging.replace(file, text.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** Null unless the file was saved under this key. */
    static @Nullable Transcript load(Path file, String key) throws IOException {
        List<String> saved = Files.exists(file) ? Files.readAllLines(file) : List.of();
        if (saved.indexOf(key) != 0) {
            return null;
        }
        Transcript transcript = new Transcript();
        for (String line : saved.subList(1, saved.size())) {
            String[] parts = line.split(" ", 2);
            transcript.add(Kind.valueOf(parts[0]), parts[1]);
        }
        return transcript;
    }

    /** Logs it, writes the report if there is a file for that, and fails the build if the run did. */
    void play(Log log, @Nullable Path reportFile) throws IOException, MojoFailureException {
        StringBuilder report = new StringBuilder();
        String failure = null;
        for (Line line : lines) {
            switch (line.kind) {
                case INFO -> log.info(line.text);
                case WARNING -> log.warn(line.text);
                case ERROR -> log.error(line.text);
                case REPORT -> report.append(line.text).append('\n');
                case FAILURE -> failure = line.text;
            }
        }
        if (reportFile != null) {
            Staging.replace(reportFile, report.toString().getBytes(StandardCharsets.UTF_8));
        }
        if (failure != null) {
            throw new MojoFailureException(failure);
        }
    }
}
