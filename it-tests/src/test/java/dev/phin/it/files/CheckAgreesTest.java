package dev.phin.it.files;

import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.app;
import static dev.phin.it.files.Samples.large;
import static dev.phin.it.files.Samples.printer;
import static dev.phin.it.files.Samples.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Samples.Jar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code check} says of an input is what {@code optimize} does with it. */
class CheckAgreesTest {
    private static final byte[] BIG = large("Big", "run", 9000);

    @TempDir
    Path folder;

    private static Jar signed() throws IOException {
        return new Jar().add("META-INF/KEY.SF", "Signature-Version: 1.0".getBytes(UTF_8));
    }

    private Run check(Jar jar) throws IOException {
        return phin("check", jar.write(folder.resolve("app.jar")));
    }

    @Test
    void aMisplacedClassIsNotCounted() throws IOException {
        Run run = check(app().add("Lib/Big.class", BIG)).succeeds();
        assertThat(run.out() + run.err()).contains("Checked 1 class:").doesNotContain("Big");
    }

    @Test
    void whatMustBeCopiedIsAcceptedAtAnyDepth() throws IOException {
        byte[] inner = new Jar().add("Big.class", BIG).bytes();
        assertThat(check(app().add("a.war", signed().add("b.jar", inner).bytes()))
                        .succeeds()
                        .out())
                .contains("accepted", "a.war is copied: signed")
                .doesNotContain("Phin splits");
        assertThat(check(app().add("b.jar", inner).add("b.jar.asc", new byte[1]))
                        .succeeds()
                        .out())
                .contains("accepted", "b.jar.asc");
        assertThat(check(app().add("b.jar", inner)).out()).contains("over", "Phin splits");
    }

    @Test
    void aSignedInputIsPromisedNothing() throws IOException {
        Run run = check(signed().add("Big.class", BIG));
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out() + run.err()).contains("signatures are stripped", "optimizing fixes 0");
    }

    @Test
    void bothFailOnNothingButDamage() throws IOException {
        byte[] sound = printer("A", "x");
        byte[] cut = Arrays.copyOf(sound, sound.length - 1);
        Path lone = write(folder.resolve("cut.class"), cut);
        Path jar = new Jar().add("A.class", cut).write(folder.resolve("cut.jar"));
        for (Path input : new Path[] {lone, jar}) {
            Path earlier = write(folder.resolve("earlier"), sound);
            phin("optimize", input, "-o", earlier).failsWith("damaged class file");
            assertThat(earlier).hasBinaryContent(sound);
            phin("check", input).failsWith("damaged class file");
        }
        Path good = app().write(folder.resolve("good.jar"));
        phin("check", good, lone).failsWith("cut.class");
        phin("check", good, jar).succeeds();
    }
}
