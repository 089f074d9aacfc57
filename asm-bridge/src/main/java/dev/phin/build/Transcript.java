package dev.phin.build;

import dev.phin.api.Summary;
import dev.phin.archive.Staging;
import dev.phin.page.ReportPage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that a run has to say: its log, its report and its verdict. A build that skips the work says the same again.
 *
 * <p>It is saved as one file, in which each line starts with its kind.
 */
public final class Transcript {
    public enum Kind {
        INFO,
        WARNING,
        ERROR,
        /** A line of the JSON report. */
        REPORT,
        /** What the build asked for, which a page tells. */
        INVOCATION,
        /** What a check found, and why the build fails. */
        FAILURE,
        /** Why the run could not be done. */
        FAULT
    }

    /** A build tool's log, by level. */
    public record Log(Consumer<String> info, Consumer<String> warning, Consumer<String> error) {}

    private record Line(Kind kind, String text) {}

    private final List<Line> lines = new ArrayList<>();

    public void add(Kind kind, String text) {
        text.lines().forEach(line -> lines.add(new Line(kind, line)));
    }

    public void add(Summary summary) {
        summary.warnings().forEach(warning -> add(Kind.WARNING, warning));
        summary.lines().forEach(line -> add(Kind.INFO, line));
    }

    /** The lines of one kind, each with its end. */
    String text(Kind kind) {
        StringBuilder text = new StringBuilder();
        for (Line line : lines) {
            if (line.kind == kind) {
                text.append(line.text).append('\n');
            }
        }
        return text.toString();
    }

    /** Saves it under a key, which stands for all that the run depended on. */
    public void save(Path file, String key) throws IOException {
        StringBuilder text = new StringBuilder(key).append('\n');
        for (Line line : lines) {
            text.append(line.kind).append(' ').append(line.text).append('\n');
        }
        Staging.replace(file, text.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** Null unless the file was saved under this key. */
    public static @Nullable Transcript load(Path file, String key) throws IOException {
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

    /**
     * Logs it, and writes the report if there is a file for that.
     *
     * @return why the build must fail, or null
     */
    public @Nullable String play(Log log, @Nullable Path reportFile) throws IOException {
        for (Line line : lines) {
            switch (line.kind) {
                case INFO -> log.info.accept(line.text);
                case WARNING -> log.warning.accept(line.text);
                case ERROR, FAULT -> log.error.accept(line.text);
                case REPORT, INVOCATION, FAILURE -> {}
            }
        }
        if (reportFile != null) {
            String report = ReportPage.textFor(
                    reportFile, text(Kind.REPORT), text(Kind.INVOCATION).strip());
            Staging.replace(reportFile, report.getBytes(StandardCharsets.UTF_8));
        }
        String failure = text(Kind.FAILURE).strip();
        return failure.isEmpty() ? null : failure;
    }
}
