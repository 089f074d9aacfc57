package dev.phin.it.hazards;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.it.rig.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** What weavers, mocks, analyzers, loggers, debuggers and coverage tools need of the output. */
class OtherToolsTest {
    @TempDir
    Path folder;

    private Snippet optimized(Preset preset, String members) throws IOException {
        return Snippet.compile(folder, 25, "public class Main {\n" + members + "}")
                .optimize(Options.builder().preset(preset).selfCheck(true));
    }

    private static long count(MethodNode method, int opcode) {
        return Classes.instructions(method)
                .filter(insn -> insn.getOpcode() == opcode)
                .count();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SIZE"})
    void aDupFollowsItsNew(Preset preset) throws IOException {
        Snippet output = optimized(preset, """
                Main(int kind, Object text) {}
                static Main make(int n, String[] s) { String a = s[0], b = s[1]; return new Main(7, n < 4 ? a : b); }
                """);

        assertThat(output.opcodes("make")).containsSequence(Opcodes.NEW, Opcodes.DUP);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SIZE"})
    void onlyABuilderThatIsMadeHereIsChained(Preset preset) throws IOException {
        Snippet output = optimized(preset, """
                static void given(StringBuffer out, String a) { out.append(a); out.append(a); }
                static String made(String a) { var out = new StringBuffer(); out.append(a); out.append(a); return out.toString(); }
                """);

        assertThat(count(output.method("given"), Opcodes.POP)).isPositive();
        assertThat(count(output.method("made"), Opcodes.POP)).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SIZE"})
    void eachLookupKeepsItsConstant(Preset preset) throws IOException {
        Snippet output = optimized(preset, """
                static Class<?> pick(boolean b) throws Exception { return b ? Class.forName("a.A") : Class.forName("a.B"); }
                """);

        assertThat(output.calls("pick")).containsExactly("forName", "forName");
    }

    @Test
    void aFieldThatAWeaverMayInterceptIsReadAgain() throws IOException {
        Snippet output = optimized(Preset.SIZE, """
                @interface Mapped {}
                private int hidden; int open; @Mapped private int marked;
                int hidden(int n) { hidden = n; return hidden; }
                int open(int n) { open = n; return open; }
                int marked(int n) { marked = n; return marked; }
                @Mapped static class Entity { private int id; int id(int n) { id = n; return id; } }
                """);

        assertThat(List.of(
                        output.method("hidden"),
                        output.method("open"),
                        output.method("marked"),
                        Classes.method(output.type("Main$Entity"), "id")))
                .map(method -> count(method, Opcodes.GETFIELD))
                .containsExactly(0L, 1L, 1L, 1L);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SIZE"})
    void theClassOfAnInlinedConstantStaysInThePool(Preset preset) throws IOException {
        Snippet output = optimized(preset, "static String prefix() { return javax.xml.XMLConstants.XML_NS_PREFIX; }");

        assertThat(new String(output.bytes("Main"), ISO_8859_1)).contains("javax/xml/XMLConstants");
    }

    @Test
    void aLoggerIsCalledFromTheMethodThatWasSplit() throws IOException {
        String work = "s = s * 31 + n;\n".repeat(500);
        Snippet output = optimized(Preset.DEFAULT, """
                interface Logger { void warn(String text); }
                static long large(long s, long n, Logger log) { %s log.warn(""); %s log.warn(""); %s return s; }
                """.formatted(work, work, work));

        assertThat(output.calls("large"))
                .anyMatch(name -> name.contains("$phin$"))
                .filteredOn("warn"::equals)
                .hasSize(2);
    }

    @Test
    void armsOnDifferentLinesShareNoInstruction() throws IOException {
        Snippet output = optimized(Preset.DEFAULT, """
                static int fee(int kind, int amount, int base) {
                    if (kind == 0) {
                        amount = amount * 3 + base;
                    } else {
                        amount = amount * 5 + base;
                    }
                    return Math.abs(amount);
                }
                """);

        List<Integer> linesOfSums = new ArrayList<>();
        int line = 0;
        for (AbstractInsnNode insn : output.method("fee").instructions) {
            line = insn instanceof LineNumberNode start ? start.line : line;
            if (insn.getOpcode() == Opcodes.IADD) {
                linesOfSums.add(line);
            }
        }
        assertThat(linesOfSums).containsExactlyInAnyOrder(4, 6);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SIZE"})
    void aNullIsNeverBlamedOnTheWrongParameter(Preset preset) throws IOException {
        Snippet output = optimized(preset, """
                static int order(long id, String from, String to) {
                    String swap = from;
                    from = to;
                    to = swap;
                    return from.length() * to.length();
                }
                public static void main(String[] args) {
                    try { order(1, "Oslo", null); } catch (NullPointerException e) { System.out.print(e.getMessage()); }
                }
                """);

        assertThat(output.run(Jdk.RUNNING)).endsWith("is null").doesNotContain("\"to\"");
    }

    @Test
    void onlyTheSizePresetReshapesHandlersAndSwitches() throws IOException {
        Snippet original = Snippet.compile(folder, 25, """
        public class Main {
            static int guarded(String s) { try { int n = s.length(); return n; } finally { System.gc(); } }
            static int chosen(int k) { int n; switch (k) { case 1: n = 7; break; default: n = 9; } return n; }
        }
        """);
        Snippet plain = original.optimize(Preset.DEFAULT);
        Snippet small = original.optimize(Preset.SIZE);

        for (String name : List.of("guarded", "chosen")) {
            assertThat(plain.opcodes(name)).isEqualTo(original.opcodes(name));
            assertThat(small.opcodes(name))
                    .hasSizeLessThan(original.opcodes(name).size());
        }
    }

    @Test
    void aLocalStaysVisibleAfterItsLastUse() throws IOException {
        MethodNode method = optimized(Preset.DEFAULT, """
                static int steps(int n) {
                    int first = Math.abs(n);
                    System.out.println(n * first - first);
                    int second = Math.abs(n + 1);
                    System.out.println(n * second - second);
                    return n;
                }
                """).method("steps");

        assertThat(method.localVariables)
                .filteredOn(local -> local.end.equals(method.instructions.getLast()))
                .extracting(local -> local.name)
                .containsExactlyInAnyOrder("n", "first", "second");
    }
}
