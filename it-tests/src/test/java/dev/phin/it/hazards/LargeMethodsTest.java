package dev.phin.it.hazards;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Preset;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.Opcodes;

/** Methods over HotSpot's own limit, in classes for Java 8. */
class LargeMethodsTest {
    @TempDir
    Path folder;

    @Test
    void noHelperStoresAStaticFinal() throws IOException {
        Snippet output = Snippet.compile(folder, 8, """
                public class Main {
                    static final int[] SQUARES = new int[256];
                    static { for (int i = 0; i < 256; i++) SQUARES[i] = i * i; }
                    static final StringBuilder TEXT = new StringBuilder();
                    static { %s }
                }
                """.formatted("TEXT.append(SQUARES[7] * 1000);".repeat(600)))
                .optimize(Preset.DEFAULT);

        assertThat(output.type("Main").methods)
                .filteredOn(Classes::isHelper)
                .isNotEmpty()
                .allMatch(helper ->
                        Classes.instructions(helper).noneMatch(insn -> insn.getOpcode() == Opcodes.PUTSTATIC));
    }

    @Test
    void onlyTheLoopOfAnInitializerMoves() throws IOException {
        String constants = IntStream.range(0, 400)
                .mapToObj(i -> "C%d(\"%<d\", %<d, %<dL << 40)".formatted(i))
                .collect(joining(","));
        Snippet output = Snippet.compile(folder, 8, """
        public enum Main {
            %s;
            Main(String text, int id, long mask) {}
            static final java.util.Map<Integer, Main> BY_ID = new java.util.HashMap<>();
            static { for (Main each : values()) BY_ID.put(each.ordinal(), each); }
        }
        """.formatted(constants)).optimize(Preset.DEFAULT);

        assertThat(output.type("Main").methods).filteredOn(Classes::isHelper).hasSize(1);
    }

    @Test
    void newerClassesOfTheJdkStayOptional() throws IOException {
        Snippet original = Snippet.compileFor8(
                folder, """
                public class Main {
                    static final boolean MODERN = !System.getProperty("java.version").startsWith("1.");
                    static long id(Object o) { return MODERN && o instanceof ProcessHandle ? ((ProcessHandle) o).pid() : -1; }
                    static long large(long s) { Runtime.Version v = MODERN ? Runtime.version() : null; %s return s; }
                    public static void main(String[] args) {
                        Main.class.getDeclaredMethods();
                        System.out.println(id("") + " " + large(1));
                    }
                }
                """.formatted("s = s * 31 + 1000; if (v != null) s += v.feature();".repeat(500)));

        Snippet output = original.optimize(Preset.DEFAULT);

        assertThat(output.type("Main").methods).anyMatch(Classes::isHelper);
        assertThat(output.run(Jdk.RUNNING)).isEqualTo(original.run(Jdk.RUNNING));
        assertThat(output.run(Needs.jdk(8))).isEqualTo(original.run(Needs.jdk(8)));
    }

    @Test
    void thePresetSplitChangesNothingElse() throws IOException {
        String wasteful = "static int small(int n) { int a = n; int b = a; return b; }";
        Snippet original = Snippet.compile(folder, 8, """
                public class Main { %s static long large(long s, long n) { %s return s; } }
                class Small { %1$s }
                class Table { static long s, n; static { %2$s } }
                """.formatted(wasteful, "s = s * 31 + n;".repeat(1500)));

        Snippet output = original.optimize(Preset.SPLIT);

        assertThat(output.calls("large")).anyMatch(name -> name.contains("$phin$"));
        assertThat(output.opcodes("small")).isEqualTo(original.opcodes("small"));
        assertThat(output.bytes("Small")).isEqualTo(original.bytes("Small"));
        assertThat(output.bytes("Table")).isEqualTo(original.bytes("Table"));
    }
}
