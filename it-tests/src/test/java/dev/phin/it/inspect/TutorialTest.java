package dev.phin.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Run;
import dev.phin.it.rig.Maven;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Follows {@code docs/tutorial.md}, except that the build stands in for its first block, which fetches and builds. */
class TutorialTest {
    private static final Path EXAMPLE = Path.of("example-pass");

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void worksAsWritten(@TempDir Path dir) throws Exception {
        String source = blocks("java").getFirst();
        assertThat(EXAMPLE.resolve("MultiplyToShift.java")).hasContent(source);
        Files.writeString(dir.resolve("MultiplyToShift.java"), source);
        List<String> commands = blocks("sh");
        String guava = commands.getFirst().replaceFirst("(?s).*-Dartifact=(\\S+).*", "$1");
        Files.copy(Maven.fetch(guava).jar(), dir.resolve("guava.jar"));
        String script = """
                cd "$1"; PHIN_JAR=$2; PATH=$3/bin:$PATH
                phin() { java -XX:TieredStopAtLevel=1 -cp "$PHIN_JAR" dev.phin.cli.Main "$@"; }
                exec 2>&1
                """ + String.join("", commands.subList(1, commands.size()));

        Run run = Run.of(List.of(
                "sh",
                "-ec",
                script,
                "sh",
                dir.toString(),
                System.getProperty("java.class.path"),
                System.getProperty("java.home")));

        assertThat(run.exit()).as(run.out()).isZero();
        for (String shown : blocks("text")) {
            assertThat(run.out()).contains(shown);
        }
        assertThat(run.out()).containsPattern("passes +shift\\D+[1-9]");
        assertThat(dir.resolve("guava-optimized.jar")).isNotEmptyFile();
        String service = "META-INF/services/dev.phin.pass.Pass";
        assertThat(dir.resolve("classes").resolve(service)).hasSameTextualContentAs(EXAMPLE.resolve(service));
    }

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
                .matcher(Files.readString(Path.of("../docs/tutorial.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
