package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.phin.it.inspect.RoundTrip;
import dev.phin.it.rig.Maven;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The IR text of every method of the corpus reads back. {@code -Dreal.jars=REGEX} picks some jars by name. */
class IrTextIT {
    @TestFactory
    Stream<DynamicTest> everyMethodReadsBack(@TempDir Path dir) {
        Pattern chosen = Pattern.compile(System.getProperty("real.jars", ""));
        return Maven.fetchLists("corpus-old.txt", "corpus.txt").stream()
                .filter(library -> chosen.matcher(library.name()).find())
                .map(library -> dynamicTest(
                        library.name(),
                        () -> assertThat(RoundTrip.of(dir, library.jar(), "--exclude", Mode.UNLIFTABLE))
                                .isPositive()));
    }
}
