package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Sources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How far a JVM gets in loading, verifying and reflecting on each class of some jars. */
record Linking(Map<String, Verdict> verdicts) {
    private static final Path PROBE = Sources.compile(8, List.of(), "probes/Link.java");

    /** The last step that succeeded. */
    enum Step {
        NONE,
        LOADED,
        LINKED,
        REFLECTED
    }

    record Verdict(Step step, String error) {}

    static Linking of(Jdk jdk, Library library) {
        return probe(jdk.quickJava(), library.jar(), Command.classPath(library.classPath()));
    }

    /** For the classes of the JDK itself: {@code java} is a JVM that has them already. */
    static Linking ofPlatform(Command java, List<Path> jars) {
        return probe(
                java.with("-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal"), Command.classPath(jars));
    }

    private static Linking probe(Command java, Object... arguments) {
        Map<String, Verdict> verdicts = new TreeMap<>();
        java.with("-cp", PROBE, "Link")
                .with(arguments)
                .output()
                .lines()
                .map(line -> line.split("\t", -1))
                .filter(fields -> fields.length == 3)
                .forEach(fields -> verdicts.put(fields[0], new Verdict(Step.valueOf(fields[1]), fields[2])));
        return new Linking(verdicts);
    }

    long linked() {
        return verdicts.values().stream()
                .filter(verdict -> verdict.step().compareTo(Step.LINKED) >= 0)
                .count();
    }

    /** Every class gets as far as it did, and no class is newly rejected by the verifier. */
    void assertNoWorseThan(Linking original) {
        assertThat(verdicts.keySet()).isNotEmpty().isEqualTo(original.verdicts.keySet());
        List<String> worse = new ArrayList<>();
        verdicts.forEach((name, now) -> {
            Verdict before = original.verdicts.get(name);
            if (now.step().compareTo(before.step()) < 0 || (isRejected(now) && !isRejected(before))) {
                worse.add(name + ": " + now.error());
            }
        });
        assertThat(worse).as("classes that link less well").isEmpty();
    }

    private static boolean isRejected(Verdict verdict) {
        return verdict.error().startsWith("java.lang.VerifyError")
                || verdict.error().startsWith("java.lang.ClassFormatError");
    }
}
