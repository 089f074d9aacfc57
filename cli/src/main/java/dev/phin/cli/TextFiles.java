package dev.phin.cli;

import dev.phin.archive.ArchiveException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads what people type: UTF-8, or UTF-16 with a byte order mark. */
final class TextFiles {
    private TextFiles() {}

    static String read(String file) throws IOException {
        try (InputStream in = Files.newInputStream(new File(file).toPath())) {
            return read(in);
        } catch (IOException e) {
            throw ArchiveException.cannot("read", file, e);
        }
    }

    static String read(InputStream source) throws IOException {
        return open(source).readAllAsString();
    }

    static BufferedReader open(InputStream source) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(source)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        String charset = Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8");
        return new BufferedReader(new InputStreamReader(in, Charset.forName(charset)));
    }
}
