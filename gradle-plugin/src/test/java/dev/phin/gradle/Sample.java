package dev.phin.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipFile;
import org.gradle.testkit.runner.BuildResult;
import org.gradle.testkit.runner.GradleRunner;

/** A user's project, which finds Phin in the folder that it was published to, and all else on Maven Central. */
record Sample(Path folder) {
    static final Path REPOSITORY = Path.of(System.getProperty("phin.repository"));
    static final String VERSION = System.getProperty("phin.version");
    static final String PLUGIN = "id(\"dev.phin\") version \"" + VERSION + '"';
    static final String MAIN = "example/Main.class";

    /** What {@link #withMain} prints. */
    static final String DIGEST = "-987602";

    /** The script is in the Kotlin DSL if its name ends in {@code .kts}. */
    Sample withBuild(String name, String script) throws IOException {
        write("settings.gradle", """
                pluginManagement {
                    repositories {
                        maven { url = '%s' }
                        mavenCentral()
                    }
                    resolutionStrategy.eachPlugin {
                        if (requested.id.id == 'org.springframework.boot') {
                            useModule("org.springframework.boot:spring-boot-gradle-plugin:$requested.version")
                        }
                    }
                }
                rootProject.name = 'app'
                ['library', 'pass'].each { if (new File(rootDir, it).exists()) include(it) }
                buildCache.local.directory = new File(rootDir, '../build-cache')
                """.formatted(REPOSITORY.toUri()));
        write("gradle.properties", """
                org.gradle.caching=true
                org.gradle.configuration-cache=true
                org.gradle.warning.mode=fail
                org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g
                org.gradle.java.installations.fromEnv=JDK17
                """);
        return write(name, script);
    }

    /** Adds the program that the Maven plugin's tests use. */
    Sample withMain() throws IOException {
        Path source = Path.of("../maven-plugin/src/it/parent/java/example/Main.java");
        return write("src/main/java/example/Main.java", Files.readString(source));
    }

    Sample write(String name, String text) throws IOException {
        Files.createDirectories(file(name).getParent());
        Files.writeString(file(name), text);
        return this;
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    BuildResult build(String... arguments) {
        return runner(arguments).build();
    }

    /** The output of a build that must fail. */
    String failure(String... arguments) {
        return runner(arguments).buildAndFail().getOutput();
    }

    private GradleRunner runner(String... arguments) {
        return GradleRunner.create()
                .withTestKitDir(new File("build/test-kit").getAbsoluteFile())
                .withProjectDir(folder.toFile())
                .withArguments(arguments);
    }

    /** The size of each entry. */
    Map<String, Long> entries(String archive) throws IOException {
        Map<String, Long> sizes = new TreeMap<>();
        try (ZipFile zip = new ZipFile(file(archive).toFile())) {
            zip.stream().forEach(entry -> sizes.put(entry.getName(), entry.getSize()));
        }
        return sizes;
    }

    String runJar(String jar) throws IOException, InterruptedException {
        return run(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar);
    }

    /** The output of a command that must succeed. */
    String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
