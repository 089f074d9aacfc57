package dev.phin.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgFilesTest {
    private static final List<String> EXPECTED = List.of("in.jar", "-o", "C:\\My Files\\é.jar", "--exclude", "A#b");

    @TempDir
    Path folder;

    private List<String> expand(String text, String charset) throws IOException {
        return ArgFiles.expand("@" + Files.writeString(folder.resolve("args"), text, Charset.forName(charset)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "in.jar\n-o\nC:\\My Files\\é.jar\n--exclude\nA#b\n",
                "in.jar \r\n\r\n# a comment\r\n\t-o\r\n\"C:\\My Files\\é.jar\"\r\n--exclude\r\nA#b",
                "in.jar\r-o 'C:\\My Files\\é.jar' # a comment\r--exclude\tA#b\r",
                "in.jar -o \"C:\\My Files\\é.jar\" --exclude A#b"
            })
    void readsEachStyle(String text) throws IOException {
        assertThat(expand(text, "UTF-8")).isEqualTo(EXPECTED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void followsAByteOrderMark(String charset) throws IOException {
        assertThat(expand("\ufeff" + String.join("\r\n", EXPECTED), charset)).isEqualTo(EXPECTED);
    }

    @Test
    void refusesAnotherEncodingOnlyWhereItMatters() throws IOException {
        assertThat(expand("# José\nin.jar", "ISO-8859-1")).containsExactly("in.jar");
        assertThatThrownBy(() -> expand("-o é.jar", "ISO-8859-1")).hasMessageContaining(".jar is not in UTF-8");
    }

    @Test
    void keepsSpacesInAFileOrAValue() throws IOException {
        Path jar = Files.createFile(folder.resolve("it's my.jar"));
        assertThat(expand(jar + "\n--output=a b.jar\n--jdk=\"c d\"\n--preset=size -q", "UTF-8"))
                .containsExactly(jar.toString(), "--output=a b.jar", "--jdk=c d", "--preset=size", "-q");
    }

    @Test
    void readsAClassPathOfAnyLength() throws IOException {
        String classPath = "lib/a.jar:".repeat(50_000);
        assertThat(expand("-cp " + classPath, "UTF-8")).containsExactly("-cp", classPath);
    }

    @Test
    void leavesWhatFollowsTwoDashes() throws IOException {
        assertThat(ArgFiles.expand("--", "@missing")).containsExactly("--", "@missing");
        assertThatThrownBy(() -> ArgFiles.expand("@missing"))
                .hasMessage("missing: cannot read: no such file or directory");
    }
}
