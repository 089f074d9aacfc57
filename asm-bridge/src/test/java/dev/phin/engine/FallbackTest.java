package dev.phin.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.pipeline.Passes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.tree.MethodNode;

class FallbackTest {
    private static byte[] input;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        input = Fixtures.compile(folder, "Two", """
                class Two {
                    static String first(Object o) { String text = o.toString(); return text; }
                    static String second(Object o) { String text = o.toString(); return text; }
                }
                """);
    }

    private static Pass onFirst(Consumer<Function> edit) {
        return new Pass() {
            @Override
            public String name() {
                return "faulty";
            }

            @Override
            public String description() {
                return "damages one method";
            }

            @Override
            public boolean isForSize() {
                return true;
            }

            @Override
            public void run(Function function, Context context) {
                if (function.name().equals("first")) {
                    edit.accept(function);
                }
            }
        };
    }

    private static final Pass THROWS = onFirst(function -> {
        throw new IllegalStateException("gave up");
    });

    /** Valid as IR, but it returns an Object where a String is due. */
    private static final Pass MISTYPES = onFirst(function -> {
        Block entry = function.entry();
        entry.terminator().setOperand(0, entry.params().getFirst());
    });

    @Test
    void methodIsKeptWhenAPassThrows() {
        assertOnlyFirstIsKept(Fixtures.optimize(input, false, THROWS), "the pass faulty failed: gave up");
    }

    @Test
    void methodIsKeptWhenItWouldNotVerify() {
        assertOnlyFirstIsKept(Fixtures.optimize(input, false, MISTYPES), "java/lang/String");
    }

    @Test
    void selfCheckFailsInstead() {
        for (Pass pass : List.of(THROWS, MISTYPES)) {
            assertThatThrownBy(() -> Fixtures.optimize(input, true, pass))
                    .isInstanceOf(SelfCheckException.class)
                    .hasMessageStartingWith("Two.first(");
        }
    }

    @Test
    void methodThatGainsNothingIsKept() {
        ClassResult again = Fixtures.optimize(Fixtures.optimize(input, false).bytes(), false);

        assertThat(again.methods()).extracting(MethodResult::outcome).containsOnly(Outcome.NO_GAIN);
    }

    @Test
    void methodIsKeptWhenSplittingWouldOnlyBloatIt(@TempDir Path folder) throws IOException {
        StringBuilder made = new StringBuilder();
        StringBuilder used = new StringBuilder();
        for (int i = 0; i < 200; i++) {
            made.append("String v# = make(#); if (v# == null) { return #; }".replace("#", Integer.toString(i)));
            used.append("if (on) { Logger.info(v#); }".replace("#", Integer.toString(i)));
        }
        // No call of a logger may move.
        String source = "abstract class Crowd { abstract String make(int i); int run(boolean on) {" + made
                + used.toString().repeat(6) + "return -1; } } class Logger { static void info(String s) {} }";

        ClassResult result = Fixtures.optimize(
                Fixtures.compile(folder, "Crowd", source), false, new Passes(List.of()).named("split"));

        MethodResult run = result.methods().get(1);
        assertThat(run.outcome()).isEqualTo(Outcome.NO_GAIN);
        assertThat(run.helpers()).isEmpty();
        assertThat(run.detail()).isNotEmpty();
    }

    private static void assertOnlyFirstIsKept(ClassResult result, String reason) {
        assertThat(result.methods())
                .extracting(MethodResult::outcome)
                .containsExactly(Outcome.NO_GAIN, Outcome.ERROR, Outcome.REWRITTEN);
        assertThat(result.methods().get(1).detail()).contains(reason);
        List<MethodNode> methods = Fixtures.read(result.bytes()).methods;
        assertThat(Fixtures.spell(methods.get(1))).isEqualTo("aload_0 invokevirtual astore_1 aload_1 areturn");
        assertThat(Fixtures.spell(methods.get(2))).isEqualTo("aload_0 invokevirtual areturn");
    }
}
