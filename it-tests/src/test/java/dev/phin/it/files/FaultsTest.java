package dev.phin.it.files;

import static dev.phin.it.files.Run.phin;
import static dev.phin.it.files.Samples.printer;
import static dev.phin.it.files.Samples.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.HeapTooSmallException;
import dev.phin.api.Job;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.cli.Main;
import dev.phin.it.files.Samples.Jar;
import dev.phin.it.rig.Needs;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever stops a run, the input and any earlier output stay whole, and the next run works. */
@DisabledOnOs(OS.WINDOWS)
class FaultsTest {
    @TempDir
    Path folder;

    enum Form {
        JAR_OVER_EARLIER_OUTPUT,
        JAR_IN_PLACE,
        DIRECTORY_IN_PLACE
    }

    /** Stops halfway through writing, says so, and goes on when its standard input is closed. */
    static final class Halfway {
        private Halfway() {}

        public static void main(String[] args) throws IOException {
            new Optimizer(Options.defaults())
                    .optimize(List.of(new Job(Path.of(args[0]), Path.of(args[1]))), (done, all) -> {
                        if (done == all / 2) {
                            System.out.println("halfway");
                            try {
                                System.in.readAllBytes();
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        }
                    });
        }
    }

    /** Twenty classes, of which the last is large and does not compress. */
    private Job create(Form form) throws IOException {
        Jar jar = new Jar();
        for (int i = 10; i < 30; i++) {
            StringBuilder text = new StringBuilder();
            new Random(i).ints(i == 29 ? 60_000 : 1, ' ', '~').forEach(text::appendCodePoint);
            byte[] bytes = printer("a/C" + i, text.toString());
            jar.add("a/C" + i + ".class", bytes);
            Samples.write(folder.resolve("classes/a/C" + i + ".class"), bytes);
        }
        Path input = jar.write(folder.resolve("app.jar"));
        return switch (form) {
            case JAR_OVER_EARLIER_OUTPUT -> new Job(input, Samples.app().write(folder.resolve("out.jar")));
            case JAR_IN_PLACE -> new Job(input, input);
            case DIRECTORY_IN_PLACE -> new Job(folder.resolve("classes"), folder.resolve("classes"));
        };
    }

    private Map<String, Integer> snapshot() throws IOException {
        Map<String, Integer> hashes = new TreeMap<>();
        for (String name : tree(folder)) {
            Path file = folder.resolve(name);
            hashes.put(name, Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file)));
        }
        return hashes;
    }

    private static List<String> command(Job job, String... prefix) {
        List<String> command = new ArrayList<>(List.of(prefix));
        command.addAll(Run.forked("-XX:-UsePerfData", Main.class, "optimize", job.input(), "-o", job.output()));
        return command;
    }

    private Process startAndPause(Job job, String... prefix) throws IOException {
        List<String> command = new ArrayList<>(List.of(prefix));
        command.addAll(Run.forked("-ea", Halfway.class, job.input(), job.output()));
        Process process = new ProcessBuilder(command).start();
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("halfway");
        assertThat(tree(folder)).anyMatch(name -> name.contains(".phin-"));
        return process;
    }

    private void assertNextRunWorks(Job job, Map<String, Integer> before) throws IOException {
        phin("optimize", job.input(), "-o", job.output()).succeeds();
        assertThat(snapshot()).containsOnlyKeys(before.keySet()).isNotEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource
    void noRoomForTheOutput(Form form) throws Exception {
        Job job = create(form);
        Map<String, Integer> before = snapshot();
        Run.of(command(job, "sh", "-c", "ulimit -f 32; exec \"$@\"", "sh"))
                .failsWith(job.output() + ": cannot write: File too large");
        assertThat(snapshot()).isEqualTo(before);
        assertNextRunWorks(job, before);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void noSpaceForTheReport() throws Exception {
        Job job = create(Form.JAR_IN_PLACE);
        Map<String, Integer> before = snapshot();
        phin("optimize", job.input(), "--quiet", "--dry-run", "--report", "/dev/full")
                .failsWith("/dev/full: cannot write", "space");
        assertThat(snapshot()).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource
    void readOnlyTarget(Form form) throws Exception {
        Job job = create(form);
        Map<String, Integer> before = snapshot();
        Path target = form == Form.DIRECTORY_IN_PLACE ? job.output().resolve("a") : job.output();
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("r-xr-xr-x"));
        List<String> command = command(job);
        if (Files.isWritable(target)) {
            Needs.require(Files.isExecutable(Path.of("/usr/bin/setpriv")), "root writes anywhere, short of setpriv");
            command = command(job, "setpriv", "--bounding-set", "-dac_override", "--inh-caps", "-dac_override");
        }
        Run.of(command).failsWith("cannot write: it is read-only");
        assertThat(snapshot()).isEqualTo(before);
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxr-xr-x"));
        assertNextRunWorks(job, before);
    }

    @ParameterizedTest
    @EnumSource
    void interrupted(Form form) throws Exception {
        Job job = create(form);
        Map<String, Integer> before = snapshot();
        // A background job ignores Ctrl-C, and so would the JVM that it starts.
        String[] listening = {"env", "--default-signal=INT"};
        Needs.require(Run.of(List.of(listening)).exit() == 0, "only GNU env resets a signal");
        Process process = startAndPause(job, listening);
        Run.of(List.of("sh", "-c", "kill -INT " + process.pid())).succeeds();
        assertThat(process.waitFor()).isEqualTo(130);
        assertThat(snapshot()).isEqualTo(before);
        assertNextRunWorks(job, before);
    }

    @ParameterizedTest
    @EnumSource
    void killed(Form form) throws Exception {
        Job job = create(form);
        Map<String, Integer> before = snapshot();
        Process process = startAndPause(job);
        process.toHandle().destroyForcibly();
        assertThat(process.waitFor()).isNotZero();
        assertThat(snapshot()).containsAllEntriesOf(before);
        assertNextRunWorks(job, before);
    }

    @ParameterizedTest
    @EnumSource
    void twoRunsOnOneTarget(Form form) throws Exception {
        Job job = create(form);
        Map<String, Integer> before = snapshot();
        Process first = startAndPause(job);
        phin("optimize", job.input(), "-o", job.output()).succeeds();
        Map<String, Integer> afterSecond = snapshot();
        first.getOutputStream().close();
        assertThat(first.waitFor()).isZero();
        assertThat(snapshot()).containsOnlyKeys(before.keySet()).isNotEqualTo(before);
        assertThat(afterSecond).containsAllEntriesOf(snapshot());
    }

    /** Uses the library in a heap that is mostly full, and collects garbage without end once the run is under way. */
    static final class Thrashing {
        static final List<Object> ballast = new ArrayList<>();

        private Thrashing() {}

        public static void main(String[] args) throws IOException {
            for (int i = 0; i < 1_500_000; i++) {
                ballast.add(new long[1]);
            }
            Job job = new Job(Path.of(args[0]), Path.of(args[0]));
            long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
            try {
                new Optimizer(Options.defaults()).optimize(List.of(job), (_, _) -> {
                    while (!Thread.currentThread().isInterrupted() && System.nanoTime() < end) {
                        System.gc();
                    }
                });
            } catch (HeapTooSmallException e) {
                System.out.print(e.getMessage() + "; interrupted: " + Thread.interrupted());
            }
        }
    }

    @Test
    void endlessGarbageCollection() throws Exception {
        Job job = create(Form.JAR_IN_PLACE);
        Map<String, Integer> before = snapshot();
        assertThat(Run.of(Run.forked("-Xmx80m", Thrashing.class, job.input()))
                        .succeeds()
                        .out())
                .contains("out of memory", "-Xmx2g", "interrupted: false");
        assertThat(snapshot()).isEqualTo(before);
    }

    @Test
    void aJarOfManyEntriesFitsASmallHeap() throws Exception {
        Path jar = folder.resolve("many.jar");
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            for (int i = 0; i < 200_000; i++) {
                zip.putNextEntry(new ZipEntry("com/example/p%03d/R%06d.txt".formatted(i / 1000, i)));
            }
        }
        Path output = folder.resolve("out.jar");
        Run.of(Run.forked("-Xmx160m", Main.class, "optimize", jar, "-o", output))
                .succeeds();
        assertThat(output).hasSameBinaryContentAs(jar);
    }

    @Test
    void outOfMemory() throws Exception {
        Path jar = Samples.app().add("Big.class", new byte[30 << 20]).write(folder.resolve("app.jar"));
        Map<String, Integer> before = snapshot();
        Run.of(Run.forked("-Xmx24m", Main.class, "optimize", jar, "--in-place")).failsWith("out of memory", "-Xmx");
        assertThat(snapshot()).isEqualTo(before);
        assertNextRunWorks(new Job(jar, jar), before);
    }
}
