package dev.phin.it.hazards;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Progress;
import dev.phin.it.rig.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Opcodes;

/** Huge methods whose values are hard to pass: many references, those of missing classes, and those of a recursion. */
class SplitValuesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {60, 150})
    void c1CompilesALoopWithManyLiveReferences(int references) throws IOException {
        String cases = each(
                400,
                i -> "case %d: v%d = v%d; s += v%d.length(); break;"
                        .formatted(i, i % references, (7 * i + 1) % references, (3 * i + 2) % references));
        Snippet original = Snippet.compile(folder, 17, """
                public class Main {
                    static long large(int n) { long s = 0; %s for (int i = 0; i < n; i++) switch (i %% 400) { %s } %s return s; }
                    public static void main(String[] args) { System.out.println(large(1000)); }
                }
                """.formatted(
                        each(references, "String v%d = Integer.toString(n * %<d);"::formatted),
                        cases,
                        each(references, "s += v%d.hashCode();"::formatted)));

        assertC1Compiles(split(original), original);
    }

    /** Without lines, equal cases merge, and the loop alone is within the limit. */
    @ParameterizedTest
    @CsvSource({"25, false", "60, false", "95, true", "200, true"})
    void c1HasRegistersEnoughForEachPiece(int references, boolean isStraight) throws IOException {
        String steps = each(
                400,
                i -> (isStraight ? "if (n %% 400 == %d) { %s }" : "case %d: %s break;")
                        .formatted(
                                i,
                                "v%d = v%d; s += v%d.length() + v%d.length();"
                                        .formatted(
                                                i % references,
                                                (7 * i + 1) % references,
                                                (3 * i + 2) % references,
                                                (11 * i + 5) % references)));
        Snippet original = Snippet.compile(folder, 17, """
                public class Main {
                    static long large(int n) { long s = 0; %s %s %s return s; }
                    public static void main(String[] args) { System.out.println(large(1000)); }
                }
                """.formatted(
                        each(references, "String v%d = Integer.toString(n * %<d);"::formatted),
                        isStraight ? steps : "for (int i = 0; i < n; i++) switch (i % 400) { " + steps + " }",
                        each(references, "s += v%d.length();"::formatted))
                .replace('\n', ' '));

        assertC1Compiles(original.optimize(Preset.DEFAULT), original);
    }

    private static void assertC1Compiles(Snippet output, Snippet original) {
        String log = Jdk.RUNNING
                .tool(
                        "java",
                        "-Xcomp",
                        "-XX:TieredStopAtLevel=3",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=compileonly,Main::*",
                        "-XX:+PrintCompilation",
                        "-cp",
                        output.folder(),
                        "Main")
                .output();
        assertThat(log).contains("Main::large (", original.run(Jdk.RUNNING)).doesNotContain("COMPILE SKIPPED");
    }

    @Test
    void aSpillArrayKeepsNoObjectThatTheInputLetGoOf() throws IOException {
        String cases = each(
                400,
                i -> "case %d: v%d = v%d; s += v%d == null ? i : %1$d000; break;"
                        .formatted(i, i % 60, (7 * i + 1) % 60, (3 * i + 2) % 60));
        Snippet original = Snippet.compile(folder, 17, """
                import java.lang.ref.WeakReference;
                import java.util.*;
                public class Main {
                    static List<WeakReference<Object>> made = new ArrayList<>();
                    static Object make() { Object o = new Object(); made.add(new WeakReference<>(o)); return o; }
                    static void census() { System.gc(); System.out.println(made.stream().filter(r -> r.get() != null).count()); }
                    static long large(int n) {
                        long s = 0; %s
                        for (int i = 0; i < n; i++) { if (i %% 25 == 0) census(); switch (i %% 400) { %s } }
                        %s census(); return s;
                    }
                    public static void main(String[] args) { System.out.println(large(101)); }
                }
                """.formatted(
                        each(60, "Object v%d = make();"::formatted), cases, each(60, "v%d = null;"::formatted)));

        Snippet output = split(original);

        assertThat(output.opcodes("large")).contains(Opcodes.ANEWARRAY);
        assertThat(interpret(output)).startsWith("60").isEqualTo(interpret(original));
    }

    @Test
    void aTreeWalkerRecursesAThirdAsDeepAtLeast() throws IOException {
        Snippet original = Snippet.compile(folder, 17, """
                public class Main {
                    static int depth;
                    int op;
                    Main left = this, right = this;
                    static long large(Main node, long[] cells) { depth++; switch (node.op) { %s default: return 0; } }
                    public static void main(String[] args) {
                        int least = Integer.MAX_VALUE;
                        for (Main node = new Main(); node.op < 260; node.op += 37) {
                            depth = 0;
                            try { large(node, new long[260]); } catch (StackOverflowError e) { least = Math.min(least, depth); }
                        }
                        System.out.print(least);
                    }
                }
                """.formatted(each(
                260,
                "case %d: { long x = large(node.left, cells); cells[%<d] ^= x; return x * %<d - large(node.right, cells); }"
                        ::formatted)));

        Snippet output = split(original);

        assertThat(3 * Integer.parseInt(output.run(Jdk.RUNNING)))
                .isGreaterThan(Integer.parseInt(original.run(Jdk.RUNNING)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "class Tool { int use(int i) { return i + 1; } }",
                "interface Tool { default int use(int i) { return i + 1; } }"
            })
    void aValueOfAMissingClassCrosses(String tool) throws IOException {
        Snippet original = Snippet.compile(
                folder, 17, """
                public class Main {
                    static int large(boolean present) { Tool tool = present ? Tools.make() : null; int s = 0; %s return s; }
                    public static void main(String[] args) {
                        Main.class.getDeclaredMethods();
                        System.out.println(large(false));
                        try { System.out.println(large(true)); } catch (NoClassDefFoundError e) { System.out.println(e); }
                    }
                }
                class Tools { static Tool make() { return new Tool() {}; } }
                %s
                """.formatted("s = s * 31 + 1000; if (tool != null) s += tool.use(s);".repeat(450), tool));
        String withTool = original.run(Jdk.RUNNING);
        byte[] dependency = original.bytes("Tool");
        Files.delete(original.folder().resolve("Tool.class"));

        Snippet output = split(original);

        assertThat(output.run(Jdk.RUNNING)).contains("NoClassDefFoundError").isEqualTo(original.run(Jdk.RUNNING));
        Files.write(output.folder().resolve("Tool.class"), dependency);
        assertThat(output.run(Jdk.RUNNING)).isEqualTo(withTool);
    }

    private static Snippet split(Snippet original) throws IOException {
        Snippet output = original.optimize(Preset.DEFAULT);
        assertThat(output.calls("large")).anyMatch(name -> name.contains("$phin$"));
        assertThat(new Optimizer(Options.defaults())
                        .check(List.of(output.folder()), Progress.NONE)
                        .failures())
                .isZero();
        return output;
    }

    private static String interpret(Snippet snippet) {
        return Jdk.RUNNING.quickJava("-Xint", "-cp", snippet.folder(), "Main").output();
    }

    private static String each(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(joining("\n"));
    }
}
