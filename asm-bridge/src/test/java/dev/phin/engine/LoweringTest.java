package dev.phin.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.phin.pipeline.Passes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

class LoweringTest {
    private static final Pattern EXPECTATION = Pattern.compile("(?: *//> .*\n)+");

    @TestFactory
    Stream<DynamicTest> shapes(@TempDir Path folder) throws IOException {
        return Stream.concat(shapes(folder, "Shapes", false), shapes(folder, "SizeShapes", true));
    }

    private Stream<DynamicTest> shapes(Path folder, String name, boolean forSize) throws IOException {
        String source;
        try (InputStream in = getClass().getResourceAsStream("/lowering/" + name + ".java")) {
            source = new String(in.readAllBytes(), UTF_8);
        }
        List<String> expected = EXPECTATION
                .matcher(source)
                .results()
                .map(match -> match.group().replaceAll("\\s*//> ", " ").strip())
                .toList();
        byte[] optimized = Fixtures.optimize(Fixtures.compile(folder, name, source), true, forSize)
                .bytes();
        List<MethodNode> methods = Fixtures.read(optimized).methods;
        assertThat(methods).hasSameSizeAs(expected);
        return IntStream.range(0, methods.size())
                .mapToObj(i -> dynamicTest(
                        methods.get(i).name,
                        () -> assertThat(Fixtures.spell(methods.get(i))).isEqualTo(expected.get(i))));
    }

    @Test
    void parameterKeepsANameThatIsListedAtTheWrongSlot(@TempDir Path folder) throws IOException {
        ClassNode input = Fixtures.read(Fixtures.compile(
                folder, "Powers", "class Powers { static double pow(double a, double b) { return Math.pow(a, b); } }"));
        input.methods.get(1).localVariables.get(1).index = 1;
        ClassWriter writer = new ClassWriter(0);
        input.accept(writer);

        MethodNode pow = Fixtures.read(
                        Fixtures.optimize(writer.toByteArray(), true).bytes())
                .methods
                .get(1);

        assertThat(pow.localVariables)
                .extracting(entry -> entry.name + entry.index)
                .containsExactly("a0", "b1");
    }

    @Test
    void pairIsDuplicatedOnlyForAnInstructionThatTakesBoth(@TempDir Path folder) throws IOException {
        String source =
                "class Pairs { int x; Pairs next; void copy() { x = (next = (next = (next = next.next).next).next).x; } }";

        MethodNode copy = Fixtures.read(Fixtures.optimize(Fixtures.compile(folder, "Pairs", source), true)
                        .bytes())
                .methods
                .get(1);

        assertThat(Fixtures.spell(copy)).contains("dup_x1").doesNotContain("dup2");
    }

    @Test
    void clearingACopyLeavesThisAndTheParametersAlone(@TempDir Path folder) throws IOException {
        String source = """
                class Copies {
                    private Object field;
                    Copies() { field = this; Object copy = field; use(copy); copy = null; use(copy); }
                    void stored(Object p) { field = p; Object copy = field; use(copy); copy = null; use(copy); }
                    void self() { field = this; Object copy = field; use(copy); copy = null; use(copy); }
                    static void inlined(Object p) { use(drop(p)); }
                    private static int drop(Object copy) { copy = null; return 1; }
                    static void use(Object o) {}
                }
                """;

        Passes passes = new Passes(List.of());
        ClassNode output = Fixtures.read(Fixtures.optimize(
                        Fixtures.compile(folder, "Copies", source), true, passes.named("inline"), passes.named("gvn"))
                .bytes());

        assertThat(output.methods).extracting(Fixtures::spell).noneMatch(code -> code.contains("astore"));
    }

    @Test
    void parameterIsClearedWhereAnotherVariableTookItsSlot(@TempDir Path folder) throws IOException {
        String source = "class Reuse { static void f(Object p) { p.notify(); p = null; System.gc(); } }";
        ClassNode input = Fixtures.read(Fixtures.compile(folder, "Reuse", source));
        MethodNode f = input.methods.get(1);
        LocalVariableNode parameter = f.localVariables.getFirst();
        LabelNode afterCall = new LabelNode();
        for (AbstractInsnNode insn : f.instructions.toArray()) {
            if (insn.getOpcode() == Opcodes.ACONST_NULL) {
                f.instructions.insertBefore(insn, afterCall);
            }
        }
        f.localVariables.add(new LocalVariableNode("other", parameter.desc, null, afterCall, parameter.end, 0));
        parameter.end = afterCall;
        ClassWriter writer = new ClassWriter(0);
        input.accept(writer);

        MethodNode output = Fixtures.read(
                        Fixtures.optimize(writer.toByteArray(), true).bytes())
                .methods
                .get(1);

        assertThat(Fixtures.spell(output)).contains("astore");
    }

    @Test
    void linesAndNamesFollowTheCode(@TempDir Path folder) throws IOException {
        String source = """
                class Sums {
                    static int sum(int[] cells) {
                        int unused = 7;
                        int total = 0;
                        for (int i = 0; i < cells.length; i++) {
                            total += cells[i];
                        }
                        return total;
                    }
                }
                """;
        byte[] optimized = Fixtures.optimize(Fixtures.compile(folder, "Sums", source), true)
                .bytes();
        MethodNode sum = Fixtures.read(optimized).methods.get(1);

        assertThat(sum.localVariables)
                .extracting(variable -> variable.name + variable.index)
                .containsExactlyInAnyOrder("cells0", "total1", "i2");
        assertThat(Arrays.stream(sum.instructions.toArray()).filter(LineNumberNode.class::isInstance))
                .extracting(node -> ((LineNumberNode) node).line)
                .containsExactly(5, 6, 5, 8);
    }
}
