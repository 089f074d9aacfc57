package dev.phin.it.inspect;

import static dev.phin.it.files.Run.phin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.it.files.Run;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.Builder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Passes that are wrong on purpose, and how Phin helps to find them. */
public class UserPassesTest {
    /** The dead sums let a later pass make a method smaller, whatever an earlier one did. */
    private static final String PROGRAM = """
            public static main([Ljava/lang/String;)V {
            b0(args):
              kept = invoke_static Test.minus(II)I 9, 2
              invoke_static Test.unused(II)I 9, 2
              wrong = xor kept, 7
              invoke_static java/lang/System.exit(I)V wrong
              return
            }
            """ + method("minus") + method("unused") + method("zero");

    @TempDir
    Path dir;

    private Path classes;

    public abstract static class OnSubtractions implements Pass {
        abstract void edit(Inst subtraction);

        @Override
        public String name() {
            return "mine";
        }

        @Override
        public String description() {
            return "is wrong";
        }

        @Override
        public void run(Function function, Context context) {
            for (Inst inst : function.entry().insts()) {
                if (inst.op() == Op.SUB) {
                    edit(inst);
                    context.changed(function, 0);
                }
            }
        }
    }

    /** Makes the method wrong, and larger too. */
    public static final class OffByMuch extends OnSubtractions {
        @Override
        void edit(Inst subtraction) {
            subtraction.setOperand(1, Literal.of(1000));
        }
    }

    public static class MixesTypes extends OnSubtractions {
        @Override
        void edit(Inst subtraction) {
            subtraction.setOperand(1, Literal.of(1L));
        }
    }

    public static final class MixesTypesForSize extends MixesTypes {
        @Override
        public boolean isForSize() {
            return true;
        }
    }

    /** Has {@code a - b} exit with 3 where {@code a} is 9, in code that is longer. */
    public static final class Guards extends OnSubtractions {
        @Override
        void edit(Inst subtraction) {
            Builder rare = Builder.before(subtraction).when(Condition.EQ, subtraction.operand(0), Literal.of(9));
            Value text = rare.construct(
                    new Member("java/lang/String", "<init>", "(Ljava/lang/String;)V", false),
                    new Literal(new Constant.Text("abc")));
            rare.callStatic(
                    new Member("java/lang/System", "exit", "(I)V", false),
                    rare.call(new Member("java/lang/String", "length", "()I", false), text));
        }
    }

    @Test
    void aPassThatAddsCodeIsApplied() throws Exception {
        phin("optimize", classes, "--in-place", "--pass-path", Programs.passPath(dir, Guards.class))
                .succeeds();
        assertThat(Run.java("-cp", classes, "Test").exit()).isEqualTo(3);
    }

    @Test
    void aPassThatCannotBeAppliedEverywhereFailsTheRun() throws Exception {
        Path out = dir.resolve("out");
        phin("optimize", classes, "-o", out, "--pass-path", Programs.passPath(dir, MixesTypes.class))
                .failsWith("Test.minus", "the pass mine failed");
        assertThat(out).doesNotExist();
    }

    @Test
    void optionsAreChecked() throws IOException {
        Path passes = Programs.passPath(dir, Guards.class);
        phin("passes", "--pass-path", passes, "--pass-option", "mine.depth=2").failsWith("mine has no option depth");
        phin("passes", "--pass-path", passes, "--pass-option", "yours.depth=2").failsWith("no pass yours");
        phin("passes", "--pass-path", passes, "--pass-option", "depth").failsWith("NAME.KEY=VALUE");
    }

    private static String method(String name) {
        return """
                static %s(II)I {
                b0(a, b):
                  dead = mul a, b
                  deader = mul dead, a
                  difference = sub a, b
                  return difference
                }
                """.formatted(name);
    }

    @BeforeEach
    void assemble() throws IOException {
        classes = Programs.assemble(dir, PROGRAM);
    }

    @Test
    void aPassForSizeThatBreaksTheIrIsNamedAndDoesNoHarm() throws Exception {
        Path passes = Programs.passPath(dir, MixesTypesForSize.class);
        Path out = dir.resolve("out");

        assertThat(phin("ir", classes, "Test.minus", "--pass-path", passes, "--passes", "mine")
                        .err())
                .contains("the pass mine broke Test.minus(II)I, block b0: operand 2 must be int", "= sub ", ", 1L");
        assertThat(phin("optimize", classes, "-o", out, "--pass-path", passes)
                        .succeeds()
                        .err())
                .contains("the pass mine failed", "operand 2 must be int");
        Run.java("-cp", out, "Test").succeeds();
    }

    @Test
    void aPassPathWithoutPassesIsAnError() throws IOException {
        phin("passes", "--pass-path", dir.resolve("absent.jar")).failsWith("absent.jar", "not found");
        phin("passes", "--pass-path", classes).failsWith("holds no pass", "META-INF/services");
        phin("passes", "--pass-path", Programs.passPath(dir, Programs.class))
                .failsWith("cannot load a pass", "Programs");
    }

    @Test
    void bisectNamesTheMethodAndThePass() throws Exception {
        Path passes = Programs.passPath(dir, OffByMuch.class);
        byte[] before = Files.readAllBytes(classes.resolve("Test.class"));

        String out = bisect(classes, "--pass-path", passes, "--passes", "hoist,mine,dce")
                .succeeds()
                .out();

        assertThat(out)
                .contains("Method: Test.minus(II)I\n", "Pass:   mine (number 2 ", "--exclude 'Test.minus(II)I'")
                .containsPattern("(?s); before mine.*; after mine.*\n\\+ .* = sub \\w+, 1000")
                .doesNotContain("still fails", "  with:");
        assertThat(classes.resolve("Test.class")).hasBinaryContent(before);
        phin(
                        "optimize",
                        classes,
                        "--in-place",
                        "--pass-path",
                        passes,
                        "--passes",
                        "hoist,mine,dce",
                        "--exclude",
                        "Test.minus(II)I")
                .succeeds();
        Run.java("-cp", classes, "Test").succeeds();
    }

    @Test
    void bisectListsAllTheMethodsThatAFailureTakes() throws Exception {
        Programs.assemble(dir, PROGRAM.replace("wrong = xor kept, 7", """
                other = invoke_static Test.zero(II)I 9, 2
                first = xor kept, 7
                second = xor other, 7
                wrong = and first, second"""));

        String out = bisect("{}", "--pass-path", Programs.passPath(dir, OffByMuch.class), "--passes", "mine,dce")
                .succeeds()
                .out();

        assertThat(out).contains("Method: Test.minus(II)I\n  with: Test.zero(II)I\nPass:   mine");
    }

    @Test
    void bisectSaysWhenThereIsNothingToFind() {
        assertThat(bisect("{}", "--self-check").err()).contains("passes with every method optimized");
        assertThat(bisect("nowhere").err()).contains("fails even when no method is optimized", "  | ");
        assertThat(bisect("{}", "-o", classes).err()).contains("trials cannot replace IN");
    }

    private Run bisect(Object classPath, Object... options) {
        List<Object> args = new ArrayList<>(List.of("bisect", classes));
        args.addAll(List.of(options));
        args.add("--");
        args.addAll(Run.tool("java", "-cp", classPath, "Test"));
        return phin(args.toArray());
    }
}
