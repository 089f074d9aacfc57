package dev.phin.it.real;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Whatever passes of a library's own tests still passes once the library and the tests are optimized. */
class PublishedSuitesIT {
    /** A library that publishes its tests, the names of those to run, and what else they need. */
    private record Published(String artifact, String classNames, String needs) {
        Library fetch() {
            return Maven.fetch(artifact + " " + artifact + ":tests " + needs);
        }
    }

    private static final String LANG = "org.apache.commons:commons-lang3:3.20.0";

    private static final List<Published> SUITES = List.of(
            new Published(
                    "commons-codec:commons-codec:1.20.0",
                    ".*\\.(language\\.\\w*|net\\..*|digest\\.(Murmur|XX|Blake|.*Crypt).*)Test",
                    LANG + " commons-io:commons-io:2.22.0"),
            new Published(
                    "org.apache.commons:commons-text:1.15.0",
                    ".*\\.text\\.(?!lookup|.*Substitutor|.*Random).*Test",
                    "org.assertj:assertj-core:3.27.7 commons-io:commons-io:2.22.0"),
            new Published(
                    "org.apache.commons:commons-csv:1.14.1", ".*\\.(CSV(Format|Parser|Record)|Lexer|Jira.*)Test", LANG),
            new Published("commons-cli:commons-cli:1.11.0", ".*Test", LANG + " commons-io:commons-io:2.22.0"),
            new Published("commons-beanutils:commons-beanutils:1.11.0", "(?!.*Memory).*Test(Case)?", LANG));

    private final Map<Published, Suite> originals = new HashMap<>();

    @TestFactory
    List<DynamicTest> testsStillPass() {
        List<DynamicTest> tests = new ArrayList<>();
        for (Published suite : SUITES) {
            for (Mode mode : Mode.chosen()) {
                tests.add(dynamicTest(suite.artifact() + " " + mode, () -> check(suite, mode)));
            }
        }
        return tests;
    }

    private void check(Published suite, Mode mode) throws IOException {
        Library library = suite.fetch();
        Path folder = Folders.fresh("suites/" + library + "/" + mode);
        Path tests = library.jar().resolveSibling(library.name() + "-tests.jar");
        List<Path> classPath = new ArrayList<>(library.classPath());
        classPath.remove(tests);
        Suite original = originals.computeIfAbsent(suite, key -> Suite.run(classPath, tests, key.classNames(), folder));

        Path optimized = folder.resolve(library.jar().getFileName());
        Path optimizedTests = folder.resolve(tests.getFileName());
        Mode.optimize(mode.options().classPath(library.dependencies()), library.jar(), optimized);
        Mode.optimize(mode.options().classPath(classPath), tests, optimizedTests);
        classPath.set(0, optimized);
        Suite.run(classPath, optimizedTests, suite.classNames(), folder).assertPassesAllOf(original);
        System.out.println(library + " " + mode + ": " + original.passed().size() + " tests");
    }
}
