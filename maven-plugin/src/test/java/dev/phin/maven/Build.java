package dev.phin.maven;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A finished test build, for the scripts under {@code src/it} that judge it. */
public record Build(File folder) {
    private static final String MAIN = "example/Main.class";

    public File file(String name) {
        return new File(folder, name);
    }

    public String log() throws IOException {
        return Files.readString(file("build.log").toPath());
    }

    /** The log of each run of Maven, in order. */
    public List<String> logs() throws IOException {
        return Stream.of(log().split("Scanning for projects")).skip(1).toList();
    }

    /** The checksum of each class in the jar. */
    public Map<String, Long> classes(String jar) throws IOException {
        Map<String, Long> classes = new TreeMap<>();
        try (ZipFile zip = new ZipFile(file(jar))) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().endsWith(".class")) {
                    classes.put(entry.getName(), entry.getCrc());
                }
            }
        }
        return classes;
    }

    /** The shared example's class is smaller in the jar than the compiler wrote it. */
    public void assertOptimized(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(file(jar))) {
            Path compiled = file(jar).toPath().resolveSibling("classes").resolve(MAIN);
            assertThat(zip.getEntry(MAIN).getSize()).isLessThan(Files.size(compiled));
        }
    }

    /** The shared example prints what it should. */
    public void assertRuns(String... args) throws IOException, InterruptedException {
        assertThat(java(args)).isEqualTo("-987602");
    }

    public String java(String... args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(args));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        return run(command.toArray(String[]::new));
    }

    /** The output of a command that must succeed. */
    public String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
