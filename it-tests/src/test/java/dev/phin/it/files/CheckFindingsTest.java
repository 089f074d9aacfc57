package dev.phin.it.files;

import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.large;
import static dev.phin.it.files.Samples.write;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which findings fail a check, and in what order they come: by their callers, a baseline and a profile. */
class CheckFindingsTest {
    private static final String BODY = "{" + "s = s * 31 + n;".repeat(20) + "}";
    private static final String BIG = "{\"class\": \"Big\", \"name\": \"run\", \"descriptor\": \"()V\"}";

    @TempDir
    Path folder;

    private Path compile(String members) throws IOException {
        Path source =
                Files.writeString(folder.resolve("Main.java"), "public class Main { static int s, n; " + members + "}");
        return Sources.compile(17, List.of(), List.of(source), folder.resolve("classes"));
    }

    private Path classes(String... names) throws IOException {
        for (String name : names) {
            write(folder.resolve("classes/" + name + ".class"), large(name, "run", 9000));
        }
        return folder.resolve("classes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            note | static { fill(); } private static
            note | static { outer(); } static void outer() { fill(); } static
            over | static { fill(); } public static
            over | static { fill(); } public static void again() { fill(); } private static
            over | static { while (n++ < 9) fill(); } private static
            over | static Runnable later = Main::fill; private static
            over | static { outer(); } static void outer() { fill(); if (n++ < 9) outer(); } private static
            over | private static
            """)
    void onlyAMethodThatRunsOnceIsExcused(String label, String callers) throws IOException {
        Run run = phin("check", compile(callers + " void fill()" + BODY), "--split-limit", 100);

        assertThat(run.out()).startsWith(label).contains("Main.fill");
        assertThat(run.exit()).isEqualTo(label.equals("over") ? 3 : 0);
    }

    @Test
    void aBaselineAcceptsWhatWasThereWhenItWasWritten() throws IOException {
        Path baseline = folder.resolve("baseline.json");

        assertThat(phin("check", classes("Big"), "--baseline", baseline)
                        .succeeds()
                        .err())
                .contains("now accepts 1 method");
        assertThat(phin("check", classes(), "--baseline", baseline).succeeds().out())
                .startsWith("accepted");

        Run grown = phin("check", classes("New"), "--baseline", baseline);
        assertThat(grown.exit()).isEqualTo(3);
        assertThat(grown.out()).containsPattern("accepted +Big").containsPattern("over +New");

        Files.delete(folder.resolve("classes/Big.class"));
        assertThat(phin("check", classes(), "--baseline", baseline).err())
                .contains("1 method no longer over the limit");
    }

    @Test
    void aBaselineLoadsAsPeopleSaveIt() throws IOException {
        String edited = "{\"findings\": [\r\n  // generated code\r\n  " + BIG + ",\r\n]}\r\n";
        Path report = folder.resolve("report.json");
        phin("check", classes("Big"), "--report", report);

        for (byte[] bytes :
                List.of(Files.readAllBytes(report), ("\uFEFF" + edited).getBytes(UTF_8), edited.getBytes(UTF_16))) {
            Path baseline = write(folder.resolve("baseline.json"), bytes);
            assertThat(phin("check", classes(), "--baseline", baseline)
                            .succeeds()
                            .out())
                    .startsWith("accepted");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Big.run", "[]", "{\"findings\": [", "{\"findings\": [1]}", "{\"findings\": [{}]}"})
    void aBadBaselineIsNamedAndLeftAlone(String text) throws IOException {
        Path baseline = Files.writeString(folder.resolve("baseline.json"), text);

        phin("check", classes("Big"), "--baseline", baseline).failsWith("baseline.json");

        assertThat(baseline).hasContent(text);
    }

    @Test
    void aProfilePutsTheBusyMethodFirstEvenIfItRunsOnce() throws IOException, InterruptedException {
        Path classes = compile("""
                static { busy(); }
                private static void busy() { for (n = 0; n < 3_000_000; n++) %s }
                public static void idle() { %1$s %1$s }
                public static void main(String[] args) {}
                """.formatted(BODY));
        Path profile = folder.resolve("run.jfr");
        Run.java(
                        "-Xint",
                        "-XX:StartFlightRecording=settings=none,+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=1ms,filename="
                                + profile,
                        "-cp",
                        classes,
                        "Main")
                .succeeds();

        assertThat(phin("check", classes, "--split-limit", 100).out())
                .containsPattern("over +Main.idle.*\\Rnote +Main.busy");
        assertThat(phin("check", classes, "--split-limit", 100, "--profile", profile)
                        .out())
                .containsPattern("over +Main.busy.*\\d% of the time.*\\Rover +Main.idle.*none of the time");

        Path cut = write(folder.resolve("cut.jfr"), Arrays.copyOf(Files.readAllBytes(profile), 1000));
        phin("check", classes, "--profile", cut).failsWith("cut.jfr");
    }

    @Test
    void aProfileMustBeARecording() throws IOException {
        phin("check", classes("Big"), "--profile", folder.resolve("none.jfr")).failsWith("none.jfr");
        phin("check", classes(), "--profile", classes().resolve("Big.class"))
                .failsWith("Big.class", "not a flight recording");
    }
}
