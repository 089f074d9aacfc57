package dev.phin.it.files;

import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.app;
import static dev.phin.it.files.Samples.entry;
import static dev.phin.it.files.Samples.names;
import static dev.phin.it.files.Samples.printer;
import static dev.phin.it.files.Samples.tree;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.archive.ArchiveException;
import dev.phin.cli.Main;
import dev.phin.it.files.Samples.Jar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.compress.archivers.zip.ZipLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bad archive is refused in one line and leaves nothing behind. A bad class is copied. */
class BadInputTest {
    @TempDir
    Path folder;

    private void assertRefused(byte[] bytes, String cause) throws IOException {
        phin("optimize", Files.write(folder.resolve("bad.jar"), bytes)).failsWith("bad.jar", cause);
        assertThat(tree(folder)).containsExactly("bad.jar");
    }

    private void assertRefusedInASmallHeap(byte[] bytes, String cause) throws Exception {
        Path input = Files.write(folder.resolve("bad.jar"), bytes);
        Run.of(Run.forked("-Xmx256m", Main.class, "optimize", input)).failsWith("bad.jar", cause);
        assertThat(tree(folder)).containsExactly("bad.jar");
    }

    private static int last(byte[] bytes, String text) {
        return new String(bytes, ISO_8859_1).lastIndexOf(text);
    }

    @Test
    void refusesAMissingFile() {
        phin("optimize", folder.resolve("gone.jar")).failsWith("gone.jar: cannot read: no such file");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void refusesWhatIsNoArchive() throws IOException {
        assertRefused(new byte[0], "not a zip archive");
        assertRefused("<html>404 Not Found, and so on</html>".getBytes(UTF_8), "not a zip archive");
    }

    @Test
    void refusesAJarCutAtAnyPoint() throws IOException {
        byte[] jar = app().stored("lib/a.jar", app().bytes()).bytes();
        for (int length = 4; length < jar.length; length += length > jar.length - 30 ? 1 : 13) {
            assertRefused(Arrays.copyOf(jar, length), "cut short");
        }
        int innerEnd = new String(jar, ISO_8859_1).indexOf("PK\5\6") + 22;
        assertRefused(Arrays.copyOf(jar, innerEnd), "cut short");
    }

    @Test
    void refusesAJarWhoseListBreaksOff() throws IOException {
        byte[] jar = app().bytes();
        jar[last(jar, "PK\1\2")] = 0;
        assertRefused(jar, "it lists 1 of its 2 entries");
    }

    @Test
    void refusesAWrongChecksum() throws IOException {
        byte[] jar =
                new Jar().stored("a/Main.class", printer("a/Main", "hello")).bytes();
        jar[last(jar, "hello")] = 'j';
        assertRefused(jar, "a/Main.class is corrupt");
    }

    @Test
    void refusesAnEncryptedEntry() throws IOException {
        byte[] jar = app().bytes();
        jar[last(jar, "PK\1\2") + 8] |= 1;
        assertRefused(jar, "is encrypted");
    }

    @Test
    void survivesDamageToAnyByte() throws IOException {
        byte[] jar = app().add("lib.jar", app().bytes()).bytes();
        Optimizer optimizer = new Optimizer(Options.defaults());
        Path output = folder.resolve("out.jar");
        int refused = 0;
        for (int i = 0; i < jar.length; i++) {
            byte[] damaged = jar.clone();
            damaged[i] ^= (byte) 0x91;
            try {
                optimizer.optimize(Files.write(folder.resolve("bad.jar"), damaged), output);
                Files.delete(output);
            } catch (ArchiveException e) {
                assertThat(e).hasMessageContaining("bad.jar");
                refused++;
            }
            assertThat(tree(folder)).containsExactly("bad.jar");
        }
        assertThat(refused).isGreaterThan(jar.length / 2);
    }

    @Test
    void copiesDamagedAndTooNewClasses() throws IOException {
        byte[] tooNew = printer("a/New", "x");
        tooNew[7] = 120;
        byte[] cut = Arrays.copyOf(printer("a/Cut", "x"), 60);
        Path jar = app().add("a/New.class", tooNew).add("a/Cut.class", cut).write(folder.resolve("app.jar"));

        assertThat(phin("optimize", jar, "--in-place", "-q").succeeds().err())
                .contains("warning: ", "app.jar!/a/New.class", "copied");
        assertThat(entry(jar, "a/New.class")).isEqualTo(tooNew);
        assertThat(entry(jar, "a/Cut.class")).isEqualTo(cut);
        assertThat(entry(jar, "a/Main.class")).hasSizeLessThan(printer("a/Main", "hello").length);
    }

    @Test
    void neverMakesAPathOfAnEntrysName() throws IOException {
        Path jar = app().add("../x.jar", app().bytes())
                .add("../../y.class", printer("y", "x"))
                .add(folder.resolve("z.jar").toString().replace('\\', '/'), app().bytes())
                .write(folder.resolve("a/b/app.jar"));
        phin("optimize", jar).succeeds();
        assertThat(tree(folder)).containsExactly("a", "a/b", "a/b/app-optimized.jar", "a/b/app.jar");
        assertThat(names(jar.resolveSibling("app-optimized.jar"))).isEqualTo(names(jar));
    }

    @Test
    void refusesAHugeClass() throws Exception {
        assertRefusedInASmallHeap(new Jar().add("A.class", new byte[33 << 20]).bytes(), "limit of 32 MiB");
    }

    @Test
    void neverInflatesPastTheDeclaredSize() throws Exception {
        byte[] jar = new Jar().add("A.class", new byte[33 << 20]).bytes();
        ZipLong.putLong(100, jar, last(jar, "PK\1\2") + 24);
        assertRefused(jar, "A.class is corrupt");
    }

    @Test
    void refusesTooMuchExpansion() throws Exception {
        byte[] jar = app().bytes();
        for (int level = 0; level < 6; level++) {
            Jar outer = new Jar();
            for (int i = 0; i < 16; i++) {
                outer.add(i + ".jar", jar);
            }
            jar = outer.bytes();
        }
        assertRefusedInASmallHeap(jar, "expands past the limit");
    }

    @Test
    void refusesTooDeepNesting() throws Exception {
        byte[] jar = app().bytes();
        for (int level = 0; level < 8; level++) {
            jar = new Jar().add("in.jar", jar).bytes();
        }
        phin("optimize", Files.write(folder.resolve("bad.jar"), jar), "--in-place")
                .succeeds();
        assertRefusedInASmallHeap(new Jar().add("in.jar", jar).bytes(), "nested deeper than the limit of 8");
    }
}
