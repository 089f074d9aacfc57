package dev.phin.cli;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Input;
import dev.phin.archive.Staging;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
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
            description = "Write a report as JSON; - is standard output.")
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
        if (file == null) {
            return;
        }
        boolean code = Input.isArchiveName(file.toString()) || file.toString().endsWith(".class");
        for (Path other : files) {
            code |= Staging.resolve(other).equals(Staging.resolve(file));
        }
        if (code) {
            throw new ArchiveException(file, "is no place for the report; give --report a name such as report.json");
        }
    }

    void write(String report, PrintWriter out) throws IOException {
        if (toStandardOutput()) {
            out.print(report);
            if (out.checkError()) {
                throw new IOException("cannot write the report to standard output");
            }
        } else if (file != null) {
            Staging.replace(file, new ByteArrayInputStream(report.getBytes(StandardCharsets.UTF_8)));
        }
    }
}
