package dev.phin.it.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Run;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShrinkOptionsTest {
    private static final String UNUSED = "lib/Unused.class";
    private static final String PROBE =
            "try { return Class.forName(input); } catch (ClassNotFoundException | LinkageError e) { return \"absent\"; }";

    @TempDir
    Path folder;

    private Application application;

    @BeforeEach
    void build() throws Exception {
        application =
                Application.of(folder, PROBE, "", "native/Linux/x86_64/libx.so", "", "native/Windows/x86_64/x.dll", "");
    }

    @Test
    void aMissNamesTheOptionThatMendsIt() throws Throwable {
        Run miss = Run.java("-jar", application.shrink().jar(), "lib.Unused");

        assertThat(miss.exit()).isEqualTo(1);
        assertThat(miss.err()).contains("--keep 'lib.Unused'");
        assertThat(application.shrink("--keep", "lib.Unused").run("lib.Unused")).isEqualTo("class lib.Unused");
    }

    @Test
    void aClassThatNeverWasIsStillAbsent() throws Throwable {
        assertThat(application.shrink().run("lib.Never")).isEqualTo("absent");
    }

    @Test
    void itsOwnOutputStillReportsAMiss() throws Exception {
        assertThat(Run.java("-jar", application.shrink().shrink().jar(), "lib.Unused")
                        .err())
                .contains("--keep 'lib.Unused'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void rulesLoadAsWindowsSavesThem(String charset) throws Exception {
        String text = "\uFEFF# ours\r\n-if class lib.Lib\r\n-keep class lib.Un* { *; }\r\n";
        Path rules = Files.writeString(folder.resolve("rules.pro"), text, Charset.forName(charset));

        assertThat(application.shrink("--rules", rules).names()).contains(UNUSED);
    }

    @Test
    void aMissOfARenamedClassIsLoudToo() throws Exception {
        assertThat(Run.java("-jar", application.shrink(Application.RENAMED).jar(), "lib.Lib")
                        .err())
                .contains("--keep 'lib.Lib'");
    }

    @Test
    void loadedClassesStay() throws Exception {
        Path log = Files.writeString(
                folder.resolve("loaded.txt"), "[0.1s][info][class,load] lib.Unused source: file:/app.jar\n");

        assertThat(application.shrink("--loaded", log).names()).contains(UNUSED);
    }

    @Test
    void onlyAPlatformRemovesNativeLibraries() throws Exception {
        assertThat(application.shrink().names()).contains("native/Windows/x86_64/x.dll");
        assertThat(application.shrink("--platform", "linux-x86_64").names())
                .contains("native/Linux/x86_64/libx.so")
                .doesNotContain("native/Windows/x86_64/x.dll");
    }

    @Test
    void whyLeadsBackToTheApplication() {
        assertThat(application.tryToShrink("--why", "lib.Lib#run").succeeds().out())
                .containsSubsequence("lib.Lib.run", "app.Main.run");
    }

    @Test
    void badInputWritesNothing() throws Exception {
        Path broken = Files.writeString(folder.resolve("broken.pro"), "# ours\n-keep klass lib.Unused\n");

        application.tryToShrink("--rules", broken).failsWith("broken.pro:2", "expected class");
        application.tryToShrink("--keep", "lib.Typo").failsWith("lib.Typo", "matches nothing");
        application.tryToShrink("--main", "app.Typo").failsWith("app.Typo", "is not in the input");
        Run.phin("shrink", folder.resolve("classes/lib"), "-o", application.output())
                .failsWith("no entry point");
        assertThat(application.output()).doesNotExist();
    }
}
