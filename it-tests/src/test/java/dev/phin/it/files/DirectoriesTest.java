package dev.phin.it.files;

import static dev.phin.it.files.Run.java;
import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.printer;
import static dev.phin.it.files.Samples.tree;
import static dev.phin.it.files.Samples.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Directories and lone class files. */
class DirectoriesTest {
    private static final byte[] MAIN = printer("a/Main", "hello");
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000_000_000L);

    @TempDir
    Path folder;

    Path classes;
    Path main;

    @BeforeEach
    void createClasses() throws IOException {
        classes = folder.resolve("build/classes");
        main = write(classes.resolve("a/Main.class"), MAIN);
        Files.setLastModifiedTime(write(classes.resolve("a/notes.txt"), new byte[] {1}), LONG_AGO);
        Files.createDirectory(classes.resolve("empty"));
    }

    @Test
    void writesACopyBesideTheInput() throws Exception {
        phin("optimize", classes + "/.").succeeds();
        Path output = folder.resolve("build/classes-optimized");
        assertThat(tree(output)).isEqualTo(tree(classes));
        assertThat(main).hasBinaryContent(MAIN);
        assertThat(Files.size(output.resolve("a/Main.class"))).isLessThan(MAIN.length);
        assertThat(java("-cp", output, "a.Main").succeeds().out()).isEqualTo("hello");
    }

    @Test
    void touchesOnlyWhatChangesInPlace() throws Exception {
        List<String> before = tree(folder);
        phin("optimize", classes, "-o", classes).succeeds();
        assertThat(tree(folder)).isEqualTo(before);
        assertThat(Files.size(main)).isLessThan(MAIN.length);
        assertThat(Files.getLastModifiedTime(classes.resolve("a/notes.txt"))).isEqualTo(LONG_AGO);

        Files.setLastModifiedTime(main, LONG_AGO);
        phin("optimize", classes, "--in-place").succeeds();
        assertThat(Files.getLastModifiedTime(main)).isEqualTo(LONG_AGO);
    }

    @Test
    void keepsOtherFilesInAnExistingOutput() throws Exception {
        Path mine = write(folder.resolve("out/a/mine.txt"), new byte[] {7});
        phin("optimize", classes, "-o", folder.resolve("out")).succeeds();
        assertThat(mine).hasBinaryContent(new byte[] {7});
        assertThat(tree(folder.resolve("out")))
                .containsExactly("a", "a/Main.class", "a/mine.txt", "a/notes.txt", "empty");
    }

    @ParameterizedTest
    @ValueSource(strings = {"build", "build/classes/a", "build/classes/a/Main.class"})
    void findsClassesFromAboveOrBelowTheirRoot(String input) throws Exception {
        phin("optimize", folder.resolve(input), "--in-place").succeeds();
        assertThat(Files.size(main)).isLessThan(MAIN.length);
        assertThat(java("-cp", classes, "a.Main").succeeds().out()).isEqualTo("hello");
    }

    @Test
    void refusesAnOutputInsideTheInput() {
        phin("optimize", classes, "-o", classes.resolve("out")).failsWith("lies inside the input");
    }

    @Test
    void stripsAnUnpackedSignature() throws Exception {
        Path signature = write(classes.resolve("META-INF/KEY.SF"), new byte[1]);
        write(classes.resolve("META-INF/KEY.RSA"), new byte[1]);
        phin("optimize", classes, "--in-place").failsWith("is signed");
        phin("optimize", classes, "--strip-signatures").succeeds();
        assertThat(folder.resolve("build/classes-optimized/META-INF")).isEmptyDirectory();
        phin("optimize", classes, "--in-place", "--strip-signatures").succeeds();
        assertThat(signature.getParent()).isEmptyDirectory();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void neverWritesThroughALinkInTheTree() throws Exception {
        Path outside = Samples.app().write(folder.resolve("repository/lib.jar"));
        Path link = Files.createSymbolicLink(classes.resolve("lib.jar"), outside);
        Files.createSymbolicLink(classes.resolve("loop"), classes);
        assertThat(phin("optimize", classes, "--in-place").succeeds().err()).contains("lib.jar: a symbolic link");
        assertThat(link).isSymbolicLink();
        assertThat(outside).hasBinaryContent(Samples.app().bytes());
    }
}
