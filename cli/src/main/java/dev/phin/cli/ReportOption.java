package dev.phin.cli;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Input;
import dev.phin.archive.Staging;
import dev.phin.cli.view.ReportPage;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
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
        return file != null && file.toString().equals("-");
    }

    /** A forgotten file name must not cost a jar: in {@code --report lib/*.jar} the first one would be the report. */
    void checkSpares(List<Path> files) throws IOException {
        if (file != null) {
            checkSpares(file, files, "the report; give --report a name such as report.json");
        }
    }

    static void checkSpares(Path file, List<Path> files, String what) throws IOException {
        boolean code = Input.isArchiveName(file.toString()) || file.toString().endsWith(".class");
        for (Path other : files) {
            code |= Staging.resolve(other).equals(Staging.resolve(file));
        }
        if (code) {
            throw new ArchiveException(file, "is no place for " + what);
        }
    }

    void write(String report, PrintWriter out) throws IOException {
        if (toStandardOutput()) {
            out.print(report);
            if (out.checkError()) {
                throw new IOException("cannot write the report to standard output");
            }
        } else if (file != null) {
            boolean page = file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?");
            String text = page ? ReportPage.of(report) : report;
            Staging.replace(file, text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
