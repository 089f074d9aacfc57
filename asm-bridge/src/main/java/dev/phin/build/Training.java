package dev.phin.build;

import dev.phin.build.Request.Command;
import dev.phin.build.Request.Option;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A short run from which the JVM learns what to put in an {@link AotCache}. */
final class Training {
    private static final List<String> SAMPLES = List.of(
            "dev/phin/archive/HashText.class",
            "dev/phin/archive/Staging.class",
            "dev/phin/archive/Zip.class",
            "dev/phin/build/Worker.class",
            "org/objectweb/asm/Frame.class",
            "org/objectweb/asm/Type.class");

    private Training() {}

    /** Works in a new folder of this name. */
    static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of(args[0]));
        Map<String, byte[]> entries = new TreeMap<>();
        for (String name : SAMPLES) {
            try (InputStream in = Objects.requireNonNull(ClassLoader.getSystemResourceAsStream(name), name)) {
                entries.put(name, in.readAllBytes());
            }
        }
        Path library = Files.write(folder.resolve("library.jar"), zip(entries));
        entries.put("library.jar", Files.readAllBytes(library));
        Path application = Files.write(folder.resolve("application.jar"), zip(entries));
        Request request = new Request(Command.OPTIMIZE)
                .with(Option.INPUT, application)
                .with(Option.OUTPUT, folder.resolve("output.jar"))
                .with(Option.CLASS_PATH, library)
                .with(Option.SPLIT_LIMIT, 300)
                .with(Option.CACHE, folder.resolve("cache"))
                .with(Option.REPORT, folder.resolve("report.json"));
        request.writeTo(folder.resolve("request"));
        // The second run reuses the work of the first.
        for (int run = 0; run < 2; run++) {
            Worker.main(new String[] {folder + "/request", folder + "/transcript"});
        }
    }

    private static byte[] zip(Map<String, byte[]> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }
}
