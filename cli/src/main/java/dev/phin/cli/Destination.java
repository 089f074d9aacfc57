package dev.phin.cli;

import dev.phin.archive.Staging;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** The file that the user has named for a report or a page, where {@code -} is standard output. */
record Destination(Path file) {
    boolean isStandardOutput() {
        return file.toString().equals("-");
    }

    /**
     * Fails before any work is done. A forgotten file name must not cost a jar: in {@code --report lib/*.jar} the first
     * one would be the report.
     */
    void checkSpares(List<Path> others, String what) throws IOException {
        if (!isStandardOutput()) {
            Staging.checkSpares(file, others, what);
        }
    }

    void write(String text, PrintWriter out) throws IOException {
        if (isStandardOutput()) {
            out.print(text);
            if (out.checkError()) {
                throw new IOException("cannot write to standard output");
            }
        } else {
            Staging.replace(file, text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
