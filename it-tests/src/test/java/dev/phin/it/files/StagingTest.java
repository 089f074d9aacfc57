package dev.phin.it.files;

import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.app;
import static dev.phin.it.files.Samples.printer;
import static dev.phin.it.files.Samples.tree;
import static dev.phin.it.files.Samples.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.archive.Content;
import dev.phin.archive.Input;
import dev.phin.archive.Staging;
import dev.phin.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Staging deletes only what it was told to, and what a dead run left. */
class StagingTest {
    @TempDir
    Path folder;

    @Test
    void noNameHasAMeaning() throws IOException {
        List<String> names = List.of("x.phin-removed", ".phin-999999999-1.tmp/y", ".phin-z.tmp");
        write(folder.resolve("in/A.class"), printer("A", "x"));
        for (String name : names) {
            write(folder.resolve("in/" + name), name.getBytes(UTF_8));
        }
        Path precious = write(folder.resolve("out/x"), new byte[1]);
        phin("optimize", folder.resolve("in"), "-o", folder.resolve("out")).succeeds();
        phin("optimize", folder.resolve("out"), "--in-place").succeeds();

        assertThat(precious).exists();
        for (String name : names) {
            assertThat(folder.resolve("out/" + name)).hasContent(name);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"in", "out"})
    void removesEntriesOfADirectory(String target) throws IOException {
        for (String name : List.of("a/gone", "a/kept", "gone/gone")) {
            write(folder.resolve("in/" + name), new byte[1]);
            write(folder.resolve("out/" + name), new byte[1]);
        }
        try (Staging staging = new Staging();
                Input input = new Input(folder.resolve("in"))) {
            Path staged = staging.pathFor(folder.resolve(target), true);
            input.root()
                    .write(
                            staged,
                            entry -> entry.name().endsWith("gone") ? Content.REMOVED : null,
                            target.equals("in"));
            staging.schedule(staged, folder.resolve(target), null);
            staging.commit();
        }
        assertThat(tree(folder.resolve(target))).containsExactly("a", "a/kept");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void sparesALiveRunWhoseProcessCannotBeSeen() throws Exception {
        Path jar = app().write(folder.resolve("app.jar"));
        try (Staging live = new Staging()) {
            Path staged = Files.createFile(live.pathIn(folder));
            // A run in the same JVM must not cost this one its lock.
            phin("optimize", jar).succeeds();
            Path foreign = Files.move(staged.getParent(), folder.resolve(".phin-999999999-1-1.tmp"));
            Run.of(Run.forked("-ea", Main.class, "optimize", jar)).succeeds();
            assertThat(foreign.resolve(staged.getFileName())).exists();
        }
        phin("optimize", jar).succeeds();
        assertThat(tree(folder)).containsExactly("app-optimized.jar", "app.jar");
    }
}
