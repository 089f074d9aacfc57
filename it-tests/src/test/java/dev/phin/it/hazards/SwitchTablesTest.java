package dev.phin.it.hazards;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Preset;
import dev.phin.it.rig.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.tree.MethodInsnNode;

/** Huge switches that get tables do for every key, and every character, what they did. */
class SwitchTablesTest {
    private static final String SCANNER = """
            public class Main {
                %1$s int current;
                %1$s long trace;
                %1$s void note(int state) { trace = 31 * trace + state; }
                %1$s void disturb() { current ^= 5; }
                %1$s int large(int[] states) {
                    int kind = Integer.MAX_VALUE, i = states.length;
                    long bit = 1L << current;
                    do {
                        switch (states[--i]) { %2$s default: break; }
                    } while (i != 0);
                    return kind;
                }
                public static void main(String[] args) {
                    Main main = new Main();
                    int[] states = java.util.stream.IntStream.range(-700, 2100).toArray();
                    for (int c = -130; c < 390; c++) {
                        main.current = c < 388 ? c : Integer.MIN_VALUE + 'a' + c %% 2;
                        System.out.println(main.large(states) + " " + main.trace);
                    }
                }
            }
            """;

    private static final String MAP = """
            public class Main {
                static int calls;
                static %s
                public static void main(String[] args) {
                    long sum = large(Integer.MIN_VALUE) + 3L * large(Integer.MAX_VALUE);
                    for (int key = -80000; key < 80000; key++) sum = 31 * sum + large(key) + calls;
                    System.out.println(sum);
                }
            }
            """;

    @TempDir
    Path folder;

    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"'', 0, 7", "static, -300, 7", "'', 40, 2", "static, 1, 1", "'', 0, 3"})
    void idleCasesAreSkipped(String modifier, int firstKey, int kinds) throws IOException {
        String cases = each(600, i -> "case %d: %s break;".formatted(firstKey + 2 * i + i % 2, state(i, kinds)));

        assertSame(SCANNER.formatted(modifier, cases), true);
    }

    /** The first kind only compares the field, and the second only tests the mask. */
    private String state(int number, int kinds) {
        String test = "if ((bit & %dL) != 0) ".formatted(random.longs(3).reduce(-1, (a, b) -> a & b));
        String equal = "if (current == %d) ".formatted(random.nextInt(140));
        String note = "note(%d);".formatted(number);
        return switch (kinds == 2 ? 1 : random.nextInt(kinds)) {
            case 0 -> equal + note;
            case 1 -> test + note;
            case 2 -> test + "if (kind > %d) kind = %<d;".formatted(random.nextInt(99));
            case 3 -> test + "kind = 7; else " + equal + note + "if (current > 125) kind++;";
            case 4 -> equal + (number % 4 == 0 ? "disturb();" : "trace++;");
            case 5 -> number % 8 == 0 ? "if (1000 / (current + 131) == 4) " + note : equal + "return " + number + ";";
            default -> number % 8 == 0 ? note : "if (kind == 7) " + equal + note;
        };
    }

    @Test
    void aLoopMayBeReachedThroughAHandler() throws IOException {
        String cases = each(600, i -> "case %d: %s break;".formatted(i, state(i, 2)));

        String guarded = "try { Math.floorMod(9, (int) bit); } catch (ArithmeticException e) { trace++; } do {";

        assertSame(SCANNER.formatted("", cases).replace("do {", guarded), true);
    }

    @Test
    void aVolatileFieldIsReadOnlyWhereTheInputReadIt() throws IOException {
        String cases = each(600, i -> "case %d: %s break;".formatted(i, state(i, 1)));

        assertSame(SCANNER.formatted("", cases).replace("int current", "volatile int current"), false);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 90})
    void returnedNumbersComeFromATable(int spacing) throws IOException {
        String cases = each(1200, i -> "case %d: return %d;".formatted(key(i, spacing), random.nextInt() >> spacing));

        Snippet output = assertSame(
                MAP.formatted("int large(int key) { switch (key) { %s } return key; }".formatted(cases)), true);

        assertThat(output.opcodes("large")).hasSizeLessThan(100);
    }

    @Test
    void assignedNumbersComeFromTablesBesideCasesThatDoMore() throws IOException {
        String cases = each(
                800,
                i -> "case %d: %s break;"
                        .formatted(
                                key(i, 3),
                                i % 9 == 0
                                        ? "calls += " + i + ";"
                                        : "a = %d; b = %d;".formatted(random.nextInt(200), -random.nextInt(70000))));

        assertSame(
                MAP.formatted("int large(int key) { int a = key, b = 1; switch (key) { %s } return a * 31 + b; }"
                        .formatted(cases)),
                true);
    }

    @Test
    void scatteredKeysAreNumbered() throws IOException {
        String cases =
                each(1100, i -> "case %d: %s".formatted(key(i, 100), i % 4 == 3 ? "calls += " + i + "; break;" : ""));

        Snippet output = assertSame(
                MAP.formatted("int large(int key) { switch (key) { %s } return 0; }".formatted(cases)), true);

        assertThat(output.calls("large")).containsOnly("charAt");
    }

    @Test
    void noLookupEscapesAFinally() throws IOException {
        String cases = each(1200, i -> "case %d: a = %d; break;".formatted(i, 7 * i));
        String method =
                "int large(int key) { int a = 0; try { switch (key) { %s } return 9 / (a + 1); } finally { calls++; } }"
                        .formatted(cases);

        assertSame(MAP.formatted(method), false);
    }

    private int key(int index, int spacing) {
        return (index - 400) * spacing + random.nextInt(spacing);
    }

    private Snippet assertSame(String source, boolean hasTable) throws IOException {
        Snippet original = Snippet.compile(folder, 17, source);
        Snippet output = original.optimize(Preset.DEFAULT);
        assertThat(output.run(Jdk.RUNNING)).isEqualTo(original.run(Jdk.RUNNING));
        assertThat(output.type("Main").methods)
                .flatMap(method -> Classes.instructions(method).toList())
                .filteredOn(insn -> insn instanceof MethodInsnNode call && call.name.equals("charAt"))
                .matches(lookups -> lookups.isEmpty() != hasTable, hasTable ? "has a table" : "has no table");
        return output;
    }

    private static String each(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(joining("\n"));
    }
}
