package dev.phin.it.inspect;

import static dev.phin.it.files.Run.phin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.phin.it.files.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IrCommandsTest {
    private static final String GREETER = """
            class public demo/Greeter implements demo/Task
            public <init>()V {
            b0(this):
              init java/lang/Object.<init>()V this
              return
            }
            public run()V {
            b0(this):
              answer = mul 6, 7
              out = get_static java/lang/System.out:Ljava/io/PrintStream;
              invoke_virtual java/io/PrintStream.print(I)V out, answer
              return
            }
            public static main([Ljava/lang/String;)V {
            b0(args):
              raw = new demo/Greeter
              greeter = init demo/Greeter.<init>()V raw
              invoke_interface demo/Task.run()V greeter
              return
            }
            class public interface abstract demo/Task
            method public abstract run()V
            """;

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java.util.HashMap.resize",
                "HashMap#resize",
                "java/util/HashMap.resize()[Ljava/util/HashMap$Node;",
                "java.util.Has?Map#res*"
            })
    void findsAMethodOfTheJdkByAnySpelling(String method) {
        String out = phin("ir", "java.base", method).succeeds().out();

        assertThat(out)
                .containsOnlyOnce(" {\n")
                .contains("final resize()")
                .containsPattern("get_field .*table.* @\\d+");
    }

    @Test
    void suggestsTheNearestNames() {
        Run run = phin("ir", "java.base", "HashMp#resiz");

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err().lines().toList().get(1))
                .isEqualTo("  java.util.HashMap.resize()[Ljava/util/HashMap$Node;");
    }

    @Test
    void aPageNeedsOneMethod() {
        Run run = phin("ir", "java.base", "java.lang.Math.abs", "--html", dir.resolve("abs.html"));

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).contains("java.lang.Math.abs(I)I", "java.lang.Math.abs(D)D");
        assertThat(dir).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "simplify-cfg,inline,sccp,hoist,sink,split"})
    void optReadsBackEveryMethodThatIrPrints(String passes) throws IOException {
        Path jar = Programs.EXAMPLES.resolve("commons-lang3.jar");

        assertThat(RoundTrip.of(dir, jar, "--passes", passes, "--split-limit", "200"))
                .isGreaterThan(3000);
    }

    @Test
    void textBecomesARunnableClassAndTextAgain() throws Exception {
        Path classes = Programs.assemble(dir, GREETER);
        Path second = Programs.assemble(
                Files.createDirectory(dir.resolve("second")),
                phin("ir", classes).succeeds().out());

        assertThat(Run.java("-cp", second, "demo.Greeter").succeeds().out()).isEqualTo("42");
    }

    @Test
    void showsEachPassThatChangedSomething() throws IOException {
        Path file = Files.writeString(dir.resolve("a.ir"), GREETER.replace("\n", "\r\n"), StandardCharsets.UTF_16);

        assertThat(phin("opt", file, "--passes", "hoist,sccp", "--print-after-all")
                        .succeeds()
                        .out())
                .contains("; demo/Greeter.run()V after sccp", "\n-  answer = mul 6, 7\n")
                .containsPattern("\n\\+  invoke_virtual .* out, 42\n")
                .doesNotContain("after hoist", "\033");
    }

    @Test
    void badTextIsNamedAndNothingIsWritten() throws IOException {
        Path file = dir.resolve("a.ir");
        Path out = dir.resolve("out");
        Map.of(
                        GREETER.replace("mul 6", "times 6"),
                        "a.ir:9:12: expected an instruction",
                        GREETER.replace("6, 7", "6, 7L"),
                        "operand 2 must be int",
                        GREETER.replace("print(I)V out", "print(I)V \"text\""),
                        "would not pass the JVM's verifier",
                        GREETER + "method static missing()V",
                        "missing()V is declared but has no body",
                        "class \"../Escape\"",
                        "no file can hold a class named",
                        "; nothing",
                        "holds no IR")
                .forEach((text, message) -> {
                    assertThatCode(() -> Files.writeString(file, text)).doesNotThrowAnyException();
                    phin("opt", file, "-o", out).failsWith(message);
                });

        assertThat(dir.toFile().list()).containsExactly("a.ir");
    }

    @Test
    void theGraphMarksLoopsAndCatchEdges() throws IOException {
        Path file = Files.writeString(dir.resolve("a.ir"), """
                static retry()V {
                entry:
                  goto again
                again:
                  invoke_static A.attempt()V
                  goto done
                  catch java/io/IOException failed
                failed:
                  caught
                  goto again
                done:
                  return
                }
                """);

        assertThat(phin("opt", file, "--dot").succeeds().out())
                .containsPattern("\"again\" -> \"failed\" \\[label=\"IOException\".*style=dashed")
                .containsPattern("\"failed\" -> \"again\" .*class=\"loop\"")
                .contains("\"again\" -> \"done\" [label=\"\"];");
    }

    @Test
    void hostileNamesReachTheTerminalAsText() throws IOException {
        Path file = Files.write(dir.resolve("Hostile.class"), Programs.hostile());
        String ir = phin("ir", file).succeeds().out();
        Run missed = phin("ir", file, "img#q");

        assertThat(phin("opt", Files.writeString(dir.resolve("a.ir"), ir))
                        .succeeds()
                        .out())
                .isEqualTo(ir);
        for (String text : List.of(
                ir,
                phin("ir", file, "--dot").succeeds().out(),
                phin("ir", file, "--print-after-all").succeeds().out())) {
            assertThat(text).contains("u001bc", "ud800").matches("[ -~\n]*+");
        }
        assertThat(missed.err()).contains("; try").doesNotContain("\033", "\007", "\u202e", "\ud800");
    }

    @Test
    void listsThePassesAndThePresets() {
        assertThat(phin("passes").succeeds().out())
                .containsPattern("(?m)^hoist +\\w+")
                .containsPattern("--preset default: .*hoist,")
                .containsPattern("--preset size: .*hoist,");
    }
}
