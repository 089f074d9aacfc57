package dev.phin.it.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where the tests on real code and the benchmarks read and write. They run anywhere inside the checkout. */
public final class Folders {
    public static final Path ROOT = root();
    public static final Path RESOURCES = ROOT.resolve("it-tests/src/test/resources");
    public static final Path WORK = ROOT.resolve("it-tests/target/real");

    private Folders() {}

    /** An empty folder, which outlives the run so that a failure can be studied. */
    public static Path fresh(String name) {
        Path folder = WORK.resolve(name);
        try {
            if (Files.exists(folder)) {
                try (Stream<Path> old = Files.walk(folder)) {
                    for (Path path : old.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(path);
                    }
                }
            }
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path root() {
        for (Path folder = Path.of("").toAbsolutePath(); folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve("it-tests/pom.xml"))) {
                return folder;
            }
        }
        throw new IllegalStateException("run this inside Phin's checkout");
    }
}
