package dev.phin.it.files;

import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.app;
import static dev.phin.it.files.Samples.entry;
import static dev.phin.it.files.Samples.large;
import static dev.phin.it.files.Samples.printer;
import static dev.phin.it.files.Samples.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.archive.ClassPath;
import dev.phin.it.files.Samples.Jar;
import dev.phin.it.rig.Sources;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

class CommandLineTest {
    @TempDir
    Path folder;

    Path jar;

    @BeforeEach
    void createJar() throws IOException {
        jar = app().printer("", "b/Other", "x").write(folder.resolve("app.jar"));
    }

    /** Every value of the document, by its JSON pointer. */
    private static Map<String, String> json(String text) throws IOException {
        Map<String, String> values = new HashMap<>();
        try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    values.put(parser.streamReadContext().pathAsPointer().toString(), parser.getString());
                }
            }
        }
        return values;
    }

    @Test
    void summarizesOnStandardError() throws IOException {
        Run run = phin("optimize", jar).succeeds();
        assertThat(run.out()).isEmpty();
        assertThat(run.err())
                .startsWith("Wrote " + folder.resolve("app-optimized.jar"))
                .contains("2 rewritten and 0 split, of 2 in 2 classes");
        assertThat(phin("optimize", jar, "-q").succeeds().err()).isEmpty();
        assertThat(tree(folder)).containsExactly("app-optimized.jar", "app.jar");
    }

    @Test
    void aDryRunReportsWhatARealOneDoes() throws IOException {
        Map<String, String> dry = json(
                phin("optimize", jar, "--dry-run", "--report", "-").succeeds().out());
        assertThat(tree(folder)).containsExactly("app.jar");

        Path report = folder.resolve("reports/phin.json");
        phin("optimize", jar, "--report", report).succeeds();
        assertThat(dry.put("/dryRun", "false")).isEqualTo("true");
        assertThat(json(Files.readString(report)))
                .isEqualTo(dry)
                .containsEntry("/formatVersion", "1")
                .containsEntry("/outcomes/rewritten", "2")
                .containsEntry("/packages/b/classes", "1")
                .containsEntry("/files/0/sizeAfter", "" + Files.size(folder.resolve("app-optimized.jar")));
    }

    @Test
    void takesSeveralInputsOrNone() throws IOException {
        Path second = app().write(folder.resolve("lib/second.jar"));
        Path out = folder.resolve("out");
        phin("optimize", jar, second, folder.resolve("gone.jar"), "-o", out).failsWith("gone.jar");
        assertThat(out).doesNotExist();
        phin("optimize", jar, second, "-o", out).succeeds();
        assertThat(tree(out)).containsExactly("app.jar", "second.jar");
    }

    @Test
    void overwritesNoInputByAccident() throws IOException {
        Path twin = app().write(folder.resolve("lib/app.jar"));
        byte[] before = Files.readAllBytes(jar);
        phin("optimize", jar, twin, "-o", folder.resolve("out")).failsWith("would be written here");
        phin("optimize", "--report", jar, twin).failsWith("no place for the report");
        Path earlier = Files.copy(jar, folder.resolve("app-optimized.jar"));
        phin("optimize", jar, earlier).failsWith("is an input");
        assertThat(jar).hasBinaryContent(before);
    }

    @ParameterizedTest
    @CsvSource({
        "--exclude, a.Main#main, false, true",
        "--exclude, b, true, false",
        "--exclude, app.jar, false, false",
        "--include, a/*, true, false",
        "--include, *.jar, true, true"
    })
    void selects(String option, String pattern, boolean main, boolean other) throws IOException {
        assertThat(phin("optimize", jar, "--in-place", option, pattern)
                        .succeeds()
                        .err())
                .doesNotContain("warning");
        assertThat(entry(jar, "a/Main.class").length < printer("a/Main", "hello").length)
                .isEqualTo(main);
        assertThat(entry(jar, "b/Other.class").length < printer("b/Other", "x").length)
                .isEqualTo(other);
    }

    @Test
    void warnsOfWhatHasNoEffect() {
        assertThat(phin("optimize", jar, "-q", "--exclude", "Mian", "-cp", "gone.jar")
                        .succeeds()
                        .err())
                .contains("'Mian' matches nothing", "gone.jar: not found");
    }

    @ParameterizedTest
    @CsvSource({
        "--passes=hoste, no pass named hoste",
        "--disable=hoste, no pass named hoste",
        "--threads=0, at least 1",
        "--split-limit=-1, at least 1",
        "--preset=fast, fast",
        "--dryrun, --dry-run"
    })
    void rejectsBadUsage(String option, String message) {
        Run run = phin("optimize", jar, option);
        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains(message, "phin optimize --help");
    }

    @Test
    void aFolderIsRefusedAsTheReportBeforeAnythingIsWritten() throws IOException {
        phin("optimize", jar, "--report", folder).failsWith(folder.toString(), "no place for the report");
        assertThat(tree(folder)).containsExactly("app.jar");
    }

    @Test
    void aDashIsNeverTheNameOfAFile() {
        assertThat(phin("ir", "java.base", "Object#toString", "--html", "-")
                        .succeeds()
                        .out())
                .startsWith("<!doctype html>");
        assertThat(phin("opt", jar, "-o", "-").err()).contains("--output needs the name of a file");
        assertThat(phin("bisect", jar, "-o", "-", "--", "true").err()).contains("--output needs the name of a file");
    }

    @Test
    void bisectNeedsTimeForItsCommand() {
        assertThat(phin("bisect", jar, "--timeout", "0", "--", "true").err()).contains("timeout must be at least 1");
    }

    @Test
    void textInAnotherEncodingIsNotMisread() throws IOException {
        Path text = folder.resolve("f.ir");
        Files.writeString(
                text, "; José\nstatic f()Ljava/lang/String; {\nb0:\nreturn \"é\"\n}", StandardCharsets.ISO_8859_1);
        phin("opt", text).failsWith(text + ":4:9", "not in UTF-8");
    }

    @Test
    void rejectsAFolderThatIsNoJdk() {
        phin("optimize", jar, "--jdk", folder).failsWith(folder.toString(), "not a JDK");
    }

    @Test
    void helpsAndCompletes() {
        assertThat(phin().exit()).isEqualTo(2);
        assertThat(phin("optimise", jar).err()).contains("phin optimize");
        assertThat(phin("optimize", "--help").succeeds().out()).contains("Examples:", "--split-limit");
        assertThat(phin("help", "check").succeeds().out()).startsWith("Usage: phin check");
        assertThat(phin("generate-completion").succeeds().out()).contains("_picocli_phin_optimize", "--self-check");
    }

    @Test
    void looksClassesUpOnTheClassPath() throws IOException {
        Path lib = folder.resolve("lib");
        new Jar()
                .manifest("Multi-Release: true")
                .printer("", "c/D", "1")
                .printer("META-INF/versions/11/", "c/D", "2")
                .write(lib.resolve("b.JAR"));
        Samples.write(lib.resolve("a.jar"), new byte[1]);
        Samples.write(lib.resolve("c/D.class"), printer("c/D", "3"));
        List<Path> paths = ClassPath.parse(lib + File.separator + "*" + File.pathSeparator + lib + File.pathSeparator);
        assertThat(paths).containsExactly(lib.resolve("a.jar"), lib.resolve("b.JAR"), lib);

        try (ClassPath classPath = new ClassPath(paths)) {
            assertThat(classPath.warnings()).as("nothing is opened yet").isEmpty();
            assertThat(classPath.find("c/D"))
                    .containsExactly(printer("c/D", "1"), printer("c/D", "2"), printer("c/D", "3"));
            assertThat(classPath.find("../lib/c/D")).isEmpty();
            assertThat(classPath.warnings()).singleElement().asString().contains("a.jar");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "run, 7599, 0, ''",
        "run, 7600, 0, near",
        "run, 8000, 0, near",
        "run, 8001, 3, over",
        "<clinit>, 9000, 0, note"
    })
    void checkDrawsTheLineWhereHotSpotDoes(String method, int size, int exit, String label) throws IOException {
        Run run = phin(
                "check", app().add("a/Big.class", large("a/Big", method, size)).write(jar));
        assertThat(run.exit()).isEqualTo(exit);
        assertThat(run.out().replaceAll("(?s) .*", "")).isEqualTo(label);
        assertThat(tree(folder)).containsExactly("app.jar");
    }

    @Test
    void aStaticInitializerIsFixedOnceItsLoopsHaveMoved() throws IOException {
        Path source = Files.writeString(
                folder.resolve("Table.java"),
                "class Table { static long sum; static { for (int i = 0; i < 9; i++) { sum += sum * i + 1; }"
                        + " sum += System.nanoTime();".repeat(2000) + " } }");
        Path classes = Sources.compile(17, List.of(), List.of(source), folder.resolve("classes"));

        assertThat(phin("check", classes).out()).contains("Phin splits it", "runs once");
        assertThat(phin("optimize", classes, "--in-place").succeeds().err()).doesNotContain("warning");
        assertThat(phin("check", classes).succeeds().out()).startsWith("note");
    }

    @Test
    void checkReportsAndAcceptsKnownCases() throws IOException {
        app().add(
                        "lib.jar",
                        new Jar()
                                .add("a/Big.class", large("a/Big", "run", 9001))
                                .bytes())
                .write(jar);
        assertThat(json(phin("check", jar, "--report", "-").out()))
                .containsEntry("/failures", "1")
                .containsEntry("/findings/0/location", jar + "!/lib.jar!/a/Big.class")
                .containsEntry("/findings/0/sizeBefore", "9001")
                .containsEntry("/findings/0/loops", "false");
        assertThat(json(phin("check", jar, "--passes", "none", "--report", "-").out()))
                .containsEntry("/findings/0/fixable", "false");
        assertThat(phin("check", jar, "--exclude", "Big#run").succeeds().out()).startsWith("accepted  a.Big.run()V");
    }

    @Test
    void namesStayText() throws IOException {
        String name = "x\"\033\n\ud800";
        app().add("a/Big.class", large("a/Big", name, 9001)).write(jar);
        assertThat(phin("check", jar).out()).hasLineCount(1).contains("x\"\\u001b\\u000a\\ud800");
        Path report = folder.resolve("report.json");
        phin("optimize", jar, "--report", report).succeeds();
        assertThat(json(Files.readString(report))).containsEntry("/largest/0/name", name);
    }
}
