package dev.phin.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.build.Fork;
import dev.phin.build.Request;
import dev.phin.build.Request.Option;
import dev.phin.build.RuleFiles;
import dev.phin.build.Transcript;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM in which the plugins run Phin, and what else they share. */
class ForkIT {
    @TempDir
    Path folder;

    /** Optimizes a jar, and gives the log. */
    private String optimize(String... jvmArgs) throws Exception {
        Samples.app().write(folder.resolve("app.jar"));
        Files.deleteIfExists(folder.resolve("out.jar"));
        Fork fork = new Fork(
                Path.of(System.getProperty("java.home")),
                List.of(Path.of("../cli/target/phin.jar").toAbsolutePath()),
                List.of(jvmArgs),
                folder.resolve("my cache"),
                folder);
        List<String> log = new ArrayList<>();
        Request request = new Request(Request.Command.OPTIMIZE)
                .with(Option.INPUT, "app.jar")
                .with(Option.OUTPUT, "out.jar");
        assertThat(fork.run(request).play(new Transcript.Log(log::add, log::add, log::add), null))
                .isNull();
        assertThat(Run.java("-jar", folder.resolve("out.jar")).succeeds().out()).isEqualTo("hello");
        return String.join("\n", log);
    }

    @Test
    void itStartsFromCachedClassesUnlessTheyAreDamaged() throws Exception {
        String log = optimize();
        Path classes;
        try (Stream<Path> files = Files.list(folder.resolve("my cache/jvm"))) {
            classes = files.reduce((_, extra) -> {
                        throw new AssertionError(extra + " was left behind");
                    })
                    .orElseThrow();
        }
        assertThat(Files.size(classes)).isGreaterThan(1 << 20);
        assertThat(optimize("-Xmx1g")).isEqualTo(log).contains("1 rewritten");
        try (RandomAccessFile file = new RandomAccessFile(classes.toFile(), "rw")) {
            file.seek(file.length() / 8);
            file.write(new byte[(int) file.length() / 2]);
        }
        assertThat(optimize()).isEqualTo(log);
    }

    @Test
    void theUsersCollectorWinsAndItsFlagsAreTheLaunchers() throws Exception {
        String flags = optimize("-XX:+UseSerialGC", "-Xmx64m", "-XX:+PrintCommandLineFlags");
        String launcher = Files.readString(Path.of("../cli/src/main/dist/bin/phin"));
        assertThat(flags).contains("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
        assertThat(List.of(flags.split("\\s+")))
                .filteredOn(flag -> flag.matches("-XX:.?(C1|TieredStop|Range).*"))
                .hasSize(4)
                .allMatch(launcher::contains);
    }

    @Test
    void includedRulesAreFound() throws IOException {
        Path real = folder.toRealPath();
        Path first = Files.writeString(real.resolve("a.pro"), "-keep @a.Marker class *\n-include # why\n 'b c.pro'");
        Path second = Files.writeString(real.resolve("b c.pro"), "@d.pro\n@a.pro");
        Path third = Files.writeString(real.resolve("d.pro"), "-include absent.pro");
        assertThat(RuleFiles.withIncluded(List.of(first))).containsExactly(first, second, third);
    }
}
