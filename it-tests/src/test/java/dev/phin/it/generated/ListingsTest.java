package dev.phin.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the hand-written programs under {@code listings}: known hazards, and what generated programs have found. */
class ListingsTest {
    static List<Path> listings() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/listings"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("listings")
    void doesWhatItDid(Path file) throws IOException, ReflectiveOperationException {
        Listing listing = new Listing(Files.readString(file));
        byte[] bytes = listing.bytes();
        Comparison comparison = new Comparison();
        for (Configuration configuration : Configuration.standard()) {
            comparison.check(file + " with " + configuration, bytes, listing.entries, configuration);
        }
        assertThat(comparison.methods()).as("methods that were rewritten").isPositive();
    }
}
