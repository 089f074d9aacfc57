package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Maven;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tests that passed in a run of JUnit 3, 4 or 5 tests. */
record Suite(Set<String> passed) {
    private static final String CONSOLE = "org.junit.platform:junit-platform-console-standalone:6.1.3";
    private static final Pattern PASSED = Pattern.compile("^(JUnit .*) :: SUCCESSFUL$", Pattern.MULTILINE);

    /** Display names may hold identity hashes. */
    private static final Pattern ADDRESS = Pattern.compile("@\\p{XDigit}+|\\$\\$Lambda\\S*");

    /** Runs the classes in {@code tests} whose names match, with the tests and the console behind the class path. */
    static Suite run(List<Path> classPath, Path tests, String classNames, Path folder) {
        List<Path> all = new ArrayList<>(classPath);
        all.add(tests);
        all.add(0, Maven.fetch(CONSOLE).jar());
        String output = Jdk.RUNNING
                .tool("java", "-ea", "-XX:+UseSerialGC", "-cp", Command.classPath(all))
                .with("org.junit.platform.console.ConsoleLauncher", "execute", "--disable-ansi-colors")
                .with("--details=testfeed", "--scan-classpath", tests, "--include-classname", classNames)
                .in(folder)
                .run()
                .output();
        Set<String> passed = new TreeSet<>();
        for (Matcher test = PASSED.matcher(output); test.find(); ) {
            passed.add(ADDRESS.matcher(test.group(1)).replaceAll(""));
        }
        assertThat(output).contains("Test run finished");
        assertThat(passed).as(output).isNotEmpty();
        return new Suite(passed);
    }

    void assertPassesAllOf(Suite original) {
        assertThat(original.passed.stream().filter(test -> !passed.contains(test)))
                .as("tests that no longer pass")
                .isEmpty();
    }
}
