package dev.phin.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code mvn package} leaves for users works outside the checkout. */
class DistributionIT {
    private static final Path BUILT = Path.of("../cli/target");
    private static final String VERSION = System.getProperty("phin.version");

    @TempDir
    Path folder;

    @Test
    void theJarRunsByItself() throws Exception {
        Path phin = Files.copy(BUILT.resolve("phin.jar"), folder.resolve("phin.jar"));
        Path app = Samples.app().write(folder.resolve("app.jar"));
        assertThat(Run.java("-jar", phin, "--version").succeeds().out()).isEqualToIgnoringNewLines("phin " + VERSION);
        assertThat(Run.java("-jar", phin, "optimize", app, "--in-place", "--report", "-")
                        .succeeds()
                        .out())
                .contains("\"rewritten\" : 1");
        assertThat(Run.java("-jar", app).succeeds().out()).isEqualTo("hello");
        assertThat(Samples.names(phin)).contains("META-INF/LICENSE", "META-INF/NOTICE");
    }

    @Test
    void theJarSparesC2UnlessThereIsNoOtherCompiler() throws Exception {
        assertThat(compilations("-XX:+TieredCompilation")).containsPattern("Excluding compile.* dev\\.phin");
        assertThat(compilations("-XX:-TieredCompilation")).contains("dev.phin").doesNotContain("Excluding compile");
    }

    private static String compilations(String flag) throws Exception {
        Path phin = BUILT.resolve("phin.jar");
        return Run.java(flag, "-XX:+PrintCompilation", "-jar", phin, "optimize", phin, "--dry-run")
                .succeeds()
                .out();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theZipsLauncherRunsThroughALinkWithAnyOptions() throws Exception {
        Path home = unzip(BUILT.resolve("phin-" + VERSION + ".zip"), folder.resolve("my tools"));
        assertThat(Samples.tree(home)).contains("bin/phin.bat", "LICENSE", "NOTICE");
        Path link = Files.createSymbolicLink(folder.resolve("phin"), home.resolve("bin/phin"));
        Path app = Samples.app().write(folder.resolve("app.jar"));

        Path cache = folder.resolve("my cache");
        Path foreign = Samples.write(cache.resolve("lib/phin-1.aot"), new byte[1]);
        Files.setLastModifiedTime(foreign, FileTime.fromMillis(0));

        // With AOTMode=on, Java fails instead of ignoring a cache that does not fit. The user's options must win.
        for (String options : List.of(
                "-XX:AOTMode=on -Xmx100m",
                "-XX:AOTMode=on -XX:+UseZGC -XX:-UseCompactObjectHeaders",
                "-XX:AOTCache=" + folder.resolve("own.aot"),
                "-Xshare:on -XX:+UseG1GC",
                "-XX:MinHeapSize=200m --add-opens=java.base/java.lang=ALL-UNNAMED")) {
            assertThat(launch(link, Jdk.RUNNING, options, "optimize", app)
                            .succeeds()
                            .err())
                    .contains("1 rewritten");
        }
        assertThat(cache.toFile().listFiles(File::isFile))
                .hasSize(2)
                .allSatisfy(file -> assertThat(file).isNotEmpty());
        assertThat(foreign).exists();
        assertThat(launch(link, Jdk.RUNNING, "-Xlog:class+load", "optimize", app)
                        .out())
                .contains("picocli.CommandLine source: shared", "org.objectweb.asm.ClassReader source: shared");
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    @DisabledOnOs(OS.WINDOWS)
    void anOldJavaIsToldWhatItLacks(int version) throws Exception {
        Jdk old = Needs.jdk(version);
        Path home = unzip(BUILT.resolve("phin-" + VERSION + ".zip"), folder);
        for (Run run : List.of(
                launch(home.resolve("bin/phin"), old, "", "--version"),
                Run.of(old.tool("java", "-jar", home.resolve("lib/phin.jar")).words()))) {
            assertThat(run.exit()).isOne();
            assertThat(run.err()).startsWith("phin: needs Java 25").hasLineCount(1);
        }
    }

    private Run launch(Path launcher, Jdk jdk, String options, Object... arguments) throws Exception {
        String cache = "PHIN_CACHE=" + folder.resolve("my cache");
        return Run.of(Command.of("env", "JAVA_HOME=" + jdk.home(), cache, "PHIN_OPTS=" + options, launcher)
                .with(arguments)
                .words());
    }

    private static Path unzip(Path file, Path into) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                if (!entry.isDirectory()) {
                    Path path = Samples.write(
                            into.resolve(entry.getName()),
                            zip.getInputStream(entry).readAllBytes());
                    if ((entry.getUnixMode() & 0100) != 0) {
                        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
                    }
                }
            }
        }
        return into.resolve("phin-" + VERSION);
    }
}
