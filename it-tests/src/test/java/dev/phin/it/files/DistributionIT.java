package dev.phin.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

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
    void theZipsLauncherRunsThroughALinkAndKeepsClassData() throws Exception {
        Path home = unzip(BUILT.resolve("phin-" + VERSION + ".zip"), folder.resolve("my tools"));
        assertThat(Samples.tree(home)).contains("bin/phin.bat", "LICENSE", "NOTICE");
        Path link = Files.createSymbolicLink(folder.resolve("phin"), home.resolve("bin/phin"));
        Path app = Samples.app().write(folder.resolve("app.jar"));

        // With -Xshare:on, Java fails instead of ignoring an archive that does not fit. The user's options must win.
        for (String options : List.of("-Xshare:on", "-XX:+UseG1GC", "-Xmx100m")) {
            Run run = Run.of(List.of(
                    "env",
                    "JAVA_HOME=" + System.getProperty("java.home"),
                    "PHIN_CACHE=" + folder.resolve("my cache"),
                    "PHIN_OPTS=" + options,
                    link.toString(),
                    "optimize",
                    app.toString()));
            assertThat(run.succeeds().err()).contains("1 rewritten");
        }
        assertThat(folder.resolve("my cache").toFile().listFiles())
                .singleElement()
                .satisfies(archive -> assertThat(archive).isNotEmpty());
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
