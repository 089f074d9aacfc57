package dev.phin.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Report;
import dev.phin.it.files.Samples.Jar;
import dev.phin.it.rig.Sources;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run with a cache gives the bytes and the report of one without, and repeats only what a change affects. */
class ReuseTest {
    private static final String READER = "reader/Reader.class";
    private static final String CELL = "cell/Cell.class";

    /** It casts a cell to its own class, which it need not do if the cell is known to be a subclass. */
    private static byte[] reader;

    private static byte[] subclass;
    private static byte[] stranger;

    @TempDir
    Path folder;

    private Options options = Options.builder().preset(Preset.SIZE).build();

    @BeforeAll
    static void compile(@TempDir Path sources) throws IOException {
        Path user = Files.writeString(sources.resolve("Reader.java"), """
                package reader;
                public class Reader {
                    public static Object read(cell.Cell c) { Object o = c; return (Reader) o; }
                }""");
        Path classes = sources.resolve("classes");
        for (String parent : List.of("reader.Reader", "Object")) {
            String text = "package cell; public class Cell extends " + parent + " {}";
            Sources.compile(
                    17, List.of(), List.of(user, Files.writeString(sources.resolve("Cell.java"), text)), classes);
            subclass = stranger;
            stranger = Files.readAllBytes(classes.resolve(CELL));
        }
        reader = Files.readAllBytes(classes.resolve(READER));
    }

    private static Jar application(String text) throws IOException {
        return new Jar()
                .printer("BOOT-INF/classes/", "app/Main", text)
                .stored(
                        "BOOT-INF/lib/a.jar",
                        new Jar().add(READER, reader).add(CELL, subclass).bytes())
                .add(
                        "BOOT-INF/lib/b.jar",
                        new Jar()
                                .printer("", "b/One", "1")
                                .printer("", "b/c/Two", "2")
                                .bytes());
    }

    private static Jar merged(String text, byte[] cell) throws IOException {
        return new Jar().printer("", "app/Main", text).add(READER, reader).add(CELL, cell);
    }

    private Path cache() {
        return folder.resolve("cache");
    }

    private Path output() {
        return folder.resolve("out.jar");
    }

    /** Compares a run with the cache to one without, and says how many results it had to save. */
    private long saves(Jar jar) throws IOException {
        Path input = jar.write(folder.resolve("in.jar"));
        Report expected = new Optimizer(options).optimize(input, output());
        byte[] clean = Files.readAllBytes(output());
        Files.delete(output());
        Map<Path, Object> before = entries();
        assertThat(new Optimizer(options).withCache(cache()).optimize(input, output()))
                .isEqualTo(expected);
        assertThat(output()).hasBinaryContent(clean);
        return entries().entrySet().stream()
                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .count();
    }

    private Map<Path, Object> entries() throws IOException {
        Map<Path, Object> entries = new HashMap<>();
        try (Stream<Path> files = Files.walk(Files.createDirectories(cache()))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                entries.put(
                        file,
                        String.valueOf(Files.readAttributes(file, BasicFileAttributes.class)
                                .fileKey()));
            }
        }
        return entries;
    }

    private byte[] nestedReader() throws IOException {
        return Samples.entry(Samples.entry(output(), "BOOT-INF/lib/a.jar"), READER);
    }

    @Test
    void nestedJarsAreReused() throws IOException {
        assertThat(saves(application("one"))).isEqualTo(3);
        assertThat(saves(application("one"))).isZero();
        assertThat(saves(application("two"))).isOne();
    }

    @Test
    void mergedPackagesAreReusedUntilAClassThatTheyUseChanges() throws IOException {
        assertThat(saves(merged("one", subclass))).isEqualTo(3);
        assertThat(saves(merged("two", subclass))).isOne();
        byte[] withoutCast = Samples.entry(output(), READER);
        assertThat(saves(merged("two", stranger))).isEqualTo(2);
        assertThat(Samples.entry(output(), READER)).isNotEqualTo(withoutCast);
        assertThat(saves(merged("two", subclass))).as("both results are kept").isZero();
    }

    @Test
    void aSecondDefinitionInTheInputIsSeen() throws IOException {
        saves(application("one"));
        byte[] withoutCast = nestedReader();
        saves(application("one").add("BOOT-INF/classes/" + CELL, stranger));
        assertThat(nestedReader()).isNotEqualTo(withoutCast);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChangeOnTheClassPathIsSeen(boolean isJar) throws IOException {
        Path dependency = folder.resolve("dependency");
        options = options.toBuilder().classPath(List.of(dependency)).build();
        List<byte[]> results = new ArrayList<>();
        for (byte[] cell : List.of(subclass, stranger)) {
            Samples.write(
                    isJar ? dependency : dependency.resolve(CELL),
                    isJar ? new Jar().add(CELL, cell).bytes() : cell);
            saves(application("one"));
            results.add(nestedReader());
        }
        assertThat(results.getLast()).isNotEqualTo(results.getFirst());
    }

    @Test
    void whatRestsOnAFileOfADirectoryIsNotSaved() throws IOException {
        Path classes = folder.resolve("classes");
        options = options.toBuilder().classPath(List.of(classes)).build();
        Samples.write(classes.resolve(CELL), subclass);

        assertThat(saves(application("one")))
                .as("all but the jar that uses the cell")
                .isEqualTo(2);
    }

    /** Whoever adds an option must put it in the key of the results, or be sure that it cannot change them. */
    @Test
    void eachOptionIsAccountedFor() throws ClassNotFoundException {
        assertThat(Class.forName("dev.phin.api.Options$Values").getRecordComponents())
                .extracting(RecordComponent::getName)
                .containsExactlyInAnyOrder(String.join(
                                " ",
                                /* in the key */ "preset passes disabledPasses includes excludes jdk splitLimit",
                                /* among the facts */ "classPath",
                                /* turn the cache off */ "extraPasses classLookup selfCheck observer",
                                /* no say in a class */ "threads stripSignatures dryRun profile baseline")
                        .split(" ", -1));
    }

    @Test
    void aClassThatMovesOutOfTheJarIsNoLongerTrusted() throws IOException {
        // A jar that holds another is divided into packages, so the cell's package is the same part in both places.
        byte[] empty = new Jar().bytes();
        saves(new Jar().add(READER, reader).add(CELL, subclass));
        byte[] withoutCast = Samples.entry(output(), READER);
        saves(new Jar()
                .add(READER, reader)
                .add("a.war", new Jar().add(CELL, subclass).add("b.jar", empty).bytes()));
        assertThat(Samples.entry(output(), READER)).isNotEqualTo(withoutCast);
    }

    @Test
    void eachOptionHasItsOwnResults() throws IOException {
        for (Options.Builder each : List.of(
                Options.builder(),
                Options.builder().preset(Preset.SPLIT),
                Options.builder().splitLimit(10),
                Options.builder().passes(List.of("none")),
                Options.builder().disabledPasses(List.of("gvn")),
                Options.builder().jdk(Path.of(System.getProperty("java.home"))),
                Options.builder().includes(List.of("b.One", "absent")),
                Options.builder().excludes(List.of("b.One", "absent")),
                Options.builder().includes(List.of("b")).excludes(List.of("Two#main", "Two#other")))) {
            options = each.build();
            assertThat(saves(application("one"))).as(options.toString()).isEqualTo(3);
            assertThat(saves(application("one"))).as(options.toString()).isZero();
        }
    }

    @Test
    void aJarThatIsIncludedByNameDiffersFromItsTwin() throws IOException {
        options = Options.builder().includes(List.of("a.jar")).build();
        byte[] library = Samples.app().bytes();
        assertThat(saves(new Jar().add("a.jar", library).add("b.jar", library))).isEqualTo(2);
        assertThat(saves(new Jar().add("b.jar", library).add("a.jar", library))).isZero();
    }

    @Test
    void aSelfCheckAndAClassWithAProblemAreNotSaved() throws IOException {
        assertThat(saves(Samples.app().add("a/Damaged.class", new byte[9]))).isZero();
        options = Options.builder().selfCheck(true).build();
        assertThat(saves(application("one"))).isZero();
    }

    @Test
    void damagedAndForeignEntriesAreIgnored() throws IOException {
        saves(application("one"));
        List<Path> files = List.copyOf(entries().keySet());
        List<byte[]> sound = new ArrayList<>();
        for (Path file : files) {
            sound.add(Files.readAllBytes(file));
        }
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            for (Path file : entries().keySet()) {
                Files.delete(file);
            }
            for (int i = 0; i < files.size(); i++) {
                byte[] bytes = sound.get(i).clone();
                int at = random.nextInt(bytes.length);
                bytes[at] ^= (byte) (1 << random.nextInt(8));
                Files.write(
                        files.get(i),
                        switch (round) {
                            case 0 -> sound.get((i + 1) % files.size());
                            case 1 -> new byte[0];
                            case 2 -> Arrays.copyOf(sound.get(i), at);
                            default -> bytes;
                        });
            }
            assertThat(saves(application("one"))).isEqualTo(3);
        }
    }

    @Test
    void runsShareACache() throws Exception {
        Path input = application("one").write(folder.resolve("in.jar"));
        new Optimizer(options).optimize(input, output());
        Callable<byte[]> run = () -> {
            Path own = Files.createTempFile(folder, "out", ".jar");
            new Optimizer(options).withCache(cache()).optimize(input, own);
            return Files.readAllBytes(own);
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (Future<byte[]> result : threads.invokeAll(Collections.nCopies(12, run))) {
                assertThat(output()).hasBinaryContent(result.get());
            }
        }
        assertThat(saves(application("one"))).isZero();
    }

    @Test
    void whatWasUsedLongestAgoMakesRoom() throws IOException {
        List<Path> old = new ArrayList<>();
        for (char digit : "0123456789abcdef".toCharArray()) {
            Path shard = cache().resolve("results/" + digit);
            Samples.write(shard.resolve("notes.txt"), new byte[1]);
            old.add(shard.resolve(String.valueOf(digit).repeat(64) + ".0"));
            try (RandomAccessFile sparse = new RandomAccessFile(old.getLast().toFile(), "rw")) {
                sparse.setLength(64 << 20);
            }
            Files.setLastModifiedTime(old.getLast(), FileTime.fromMillis(1000));
        }
        assertThat(saves(Samples.app())).isOne();
        assertThat(old).filteredOn(Files::notExists).singleElement().satisfies(gone -> {
            assertThat(gone.resolveSibling("notes.txt")).exists();
        });
        assertThat(saves(Samples.app())).isZero();
    }

    @Test
    void aCacheThatCannotBeWrittenCostsOnlyAWarning() throws IOException {
        Path input = application("one").write(folder.resolve("in.jar"));
        Path file = Files.writeString(folder.resolve("file"), "text");
        assertThat(Run.phin("optimize", input, "-o", output(), "--cache", file)
                        .succeeds()
                        .err())
                .containsOnlyOnce("warning: " + file)
                .contains("rewritten");
        assertThat(file).hasContent("text");
    }
}
