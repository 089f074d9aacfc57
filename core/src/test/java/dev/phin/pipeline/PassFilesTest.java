package dev.phin.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every {@code .ir} file under {@code passes}, or under the folder that {@code phin.ir.tests} names. */
class PassFilesTest {
    private static final Path ROOT = Path.of("src/test/resources/passes");

    @TestFactory
    Stream<DynamicTest> files() throws IOException {
        List<Path> files;
        String chosen = System.getProperty("phin.ir.tests", "");
        Path folder = Files.exists(ROOT.resolve(chosen)) ? ROOT.resolve(chosen) : Path.of(chosen);
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(file -> file.toString().endsWith(".ir")).sorted().toList();
        }
        assertThat(files).as("tests in " + folder).isNotEmpty();
        return files.stream().map(file -> {
            String pass = file.toAbsolutePath().getParent().getFileName().toString();
            return DynamicTest.dynamicTest(pass + "/" + file.getFileName(), file.toUri(), () -> {
                try {
                    new PassFile(Files.readString(file), pass, new Passes(List.of())).run();
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError(file + ": " + e.getMessage(), e);
                }
            });
        });
    }
}
