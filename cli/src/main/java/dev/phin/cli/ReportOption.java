package dev.phin.cli;

import dev.phin.page.ReportPage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command's report goes. */
final class ReportOption {
    @Option(
            names = "--report",
            order = 30,
            paramLabel = "FILE",
            description = "Write a report as JSON, or as a page if FILE ends in .html; - is standard output.")
    @Nullable
    Path file;

    boolean wanted() {
        return file != null;
    }

    boolean toStandardOutput() {
        return file != null && new Destination(file).isStandardOutput();
    }

    void checkSpares(List<Path> files) throws IOException {
        if (file != null) {
            new Destination(file).checkSpares(files, "the report; give --report a name such as report.json");
        }
    }

    void write(String report, Terminal terminal) throws IOException {
        if (file != null) {
            new Destination(file).write(ReportPage.textFor(file, report, terminal.invocation()), terminal.out());
        }
    }
}
