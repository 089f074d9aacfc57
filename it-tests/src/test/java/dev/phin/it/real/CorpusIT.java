package dev.phin.it.real;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.phin.api.Report;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Jars old and new, from many compilers. {@code -Dreal.jars=REGEX} picks some by name. */
class CorpusIT {
    private static final Figures FIGURES = new Figures();

    @TestFactory
    List<DynamicTest> everyClassStillLinks() {
        Pattern chosen = Pattern.compile(System.getProperty("real.jars", ""));
        Map<Library, Linking> originals = new HashMap<>();
        List<DynamicTest> tests = new ArrayList<>();
        for (Library library : Maven.fetchLists("corpus-old.txt", "corpus.txt")) {
            for (Mode mode : chosen.matcher(library.name()).find() ? Mode.chosen() : List.<Mode>of()) {
                tests.add(test(library, mode, "", originals));
                if (!library.dependencies().isEmpty()) {
                    tests.add(test(library.alone(), mode, "-alone", originals));
                }
            }
        }
        return tests;
    }

    private static DynamicTest test(Library library, Mode mode, String suffix, Map<Library, Linking> originals) {
        String run = mode + suffix;
        return dynamicTest(library + " " + run, () -> {
            Path output = Folders.fresh("corpus/" + run + "/" + library).resolve("optimized.jar");
            Report report = Mode.optimize(mode.options().classPath(library.dependencies()), library.jar(), output);
            Linking linking = Linking.of(Jdk.RUNNING, library.withJar(output));
            linking.assertNoWorseThan(originals.computeIfAbsent(library, key -> Linking.of(Jdk.RUNNING, key)));
            FIGURES.add(run, report);
            FIGURES.add(run, linking);
        });
    }

    @AfterAll
    static void printFigures() {
        FIGURES.print();
    }
}
