package dev.phin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.lift.Lifter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

class ManyVariablesTest {
    /** Each early return interrupts the scope of every variable that is live around it. */
    @Test
    void namesAreDroppedOnceTheTableIsFull(@TempDir Path folder) throws IOException {
        String makes = each(400, "Object v# = make(a); if (v# == null) { return #; }");
        String uses = each(400, "make(v#); v# = null;");
        String source = "class Many { static native Object make(Object o); static int run(Object a) {" + makes + uses
                + "return -1; } }";

        ClassResult result = Fixtures.optimize(Fixtures.compile(folder, "Many", source), true);

        assertThat(result.methods()).extracting(MethodResult::outcome).containsOnly(Outcome.REWRITTEN);
        assertThat(Fixtures.read(result.bytes()).methods.get(2).localVariables)
                .extracting(variable -> variable.name)
                .contains("a", "v0");
    }

    /** One store ahead of the first call serves each variable; one before every call would not fit a method. */
    @Test
    void aHandlerGetsItsConstantsFromOneStoreEach(@TempDir Path folder) throws IOException {
        byte[] input = guardedAssignments(folder, 300);

        ClassResult result = Fixtures.optimize(input, true);

        assertThat(result.methods()).allMatch(method -> method.sizeAfter() <= method.sizeBefore() * 11 / 10);
    }

    @Test
    void aMethodWithMillionsOfArgumentsStaysAndTheOthersDoNot(@TempDir Path folder) throws IOException {
        ClassResult result = Fixtures.optimize(guardedAssignments(folder, 1300), true);

        assertThat(result.methods())
                .extracting(MethodResult::outcome)
                .containsExactly(Outcome.REWRITTEN, Outcome.UNSUPPORTED, Outcome.REWRITTEN);
        assertThat(result.methods().get(1).detail()).contains("too many edges and variables");
    }

    @Test
    void aLoopGetsNoParameterForWhatItLeavesAlone(@TempDir Path folder) throws IOException {
        String source = "class Many { static int run(int a) {" + each(100, "int v# = a + #;")
                + each(100, "while (v# < a) { v#++; }") + each(100, "a ^= v#;") + "return a; } }";
        ClassNode node = new ClassNode();
        new ClassReader(Fixtures.compile(folder, "Many", source)).accept(node, ClassReader.EXPAND_FRAMES);

        Function function = Lifter.lift(Lifter.declare(node, Hierarchy.EMPTY), node.methods.get(1), 1000, true);

        assertThat(Lifter.links(function)).isEqualTo(100 * (3 + 2) + 1);
    }

    @Test
    void aDeepNestOfHandlersForOneClassKeepsTheInnermost(@TempDir Path folder) throws Exception {
        String source = "public class Many { public static int run(int a) {" + each(40, "try { one(a - #);")
                + each(40, "} catch (ArithmeticException e) { return 39 - #; }")
                + "return -1; } static int one(int a) { return 1 / a; } }";
        byte[] input = Fixtures.compile(folder, "Many", source);
        ClassNode node = new ClassNode();
        new ClassReader(input).accept(node, ClassReader.EXPAND_FRAMES);

        Function function =
                Lifter.lift(Lifter.declare(node, Hierarchy.EMPTY), node.methods.get(1), Long.MAX_VALUE, true);
        Files.write(folder.resolve("Many.class"), Fixtures.optimize(input, true).bytes());

        assertThat(function.blocks()).allMatch(block -> block.catches().size() <= 16);
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            for (int a = -1; a < 40; a++) {
                assertThat(loader.loadClass("Many").getMethod("run", int.class).invoke(null, a))
                        .isEqualTo(a);
            }
        }
    }

    private static byte[] guardedAssignments(Path folder, int count) throws IOException {
        String source = "class Many { static int run(int a) {" + each(count, "int v# = 0;") + "try {"
                + each(count, "v# = call();") + "} catch (Error e) {" + each(count, "a ^= v#;")
                + "} return a; } static int call() { return 1; } }";
        return Fixtures.compile(folder, "Many", source);
    }

    private static String each(int count, String line) {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < count; i++) {
            lines.append(line.replace("#", String.valueOf(i))).append('\n');
        }
        return lines.toString();
    }
}
