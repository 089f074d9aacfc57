package dev.phin.it.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded hierarchies log each initializer and method that runs. */
class GeneratedProgramsTest {
    private static final int INTERFACES = 4;
    private static final int CLASSES = 8;
    private static final int METHODS = 4;
    private static final int LEAVES = 12;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("phin.programs", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void logTheSame(int seed, @TempDir Path folder) throws Throwable {
        Random random = new Random(seed);
        // Before Java 11, nested classes reach each other through accessors.
        Application before = Application.of(
                seed % 2 == 0 ? 8 : 17, folder, steps(random) + calls(random), types(random) + leaves(random));
        String expected = before.run("");

        assertThat(before.shrink().run("")).isEqualTo(expected);
        assertThat(before.shrink(Application.RENAMED).run("")).isEqualTo(expected);
        assertThat(before.shrink(Application.RULES_ONLY).run("")).isEqualTo(expected);
    }

    /** The interfaces form one chain, so that their default methods never conflict. */
    private static String types(Random random) {
        StringBuilder types = new StringBuilder("static String log = \"\"; public interface I0 {");
        for (int method = 0; method < METHODS; method++) {
            types.append("default void m%d() { log += \" I0.m%<d\"; }".formatted(method));
        }
        types.append("}\n");
        for (int i = 1; i < INTERFACES; i++) {
            types.append("public interface I%d extends I%d { String MARK = log += \" I%1$d\"; %s }\n"
                    .formatted(i, i - 1, overrides(random, "default", "I" + i, "I" + (i - 1) + ".super")));
        }
        for (int i = 0; i < CLASSES; i++) {
            boolean isSubclass = i > 0 && random.nextInt(4) > 0;
            types.append("public static class C%d %s implements I%d { static { log += \" C%1$d\"; } %s }\n"
                    .formatted(
                            i,
                            isSubclass ? "extends C" + random.nextInt(i) : "",
                            random.nextInt(INTERFACES),
                            overrides(random, "public", "C" + i, isSubclass ? "super" : "")));
        }
        return types.toString();
    }

    /** Small classes that are much alike, as merging and inlining want them. */
    private static String leaves(Random random) {
        StringBuilder types = new StringBuilder("""
                interface Step<T> { T step(T value); }
                interface Hop { int hop(long by); }
                static abstract class Base { Base() { log += " base" + peek(); } abstract int peek(); }
                """);
        for (int i = 0; i < LEAVES; i++) {
            String type = pick(random, "int", "long", "short");
            types.append("""
                    static %s class L# %s implements Step<Integer> %s {
                        %s private %s %s x;
                        private static int made;
                        %s L#(int x) { %s this.x = (%6$s) x; made++; }
                        %6$s getX() { return x; }
                        int peek() { return # + (int) x; }
                        public %s int hop(long by) { while (by > 9) by /= 3; return (int) (by + x); }
                        public Integer step(Integer value) { %s }
                        static int twice(int value) { return 2 * value + #; }
                    }
                    """.formatted(
                            pick(random, "", "final"),
                            pick(random, "", "", "extends Base"),
                            pick(random, ", Hop", ", Hop, Cloneable"),
                            pick(random, "", "", "", "static { log += \" L#\"; }"),
                            pick(random, "", "final", "volatile"),
                            type,
                            pick(random, "", "private"),
                            pick(random, "", "", "for (int i = 0; i < 2; i++) x += i;"),
                            pick(random, "", "", "synchronized"),
                            pick(
                                    random,
                                    "return value + #;",
                                    "try { return value / (int) (x % 2); } catch (ArithmeticException e) { return -#; }"))
                    .replace("#", String.valueOf(i)));
        }
        return types.toString();
    }

    private static String steps(Random random) {
        StringBuilder steps = new StringBuilder();
        for (int i = 0; i < 2 * LEAVES; i++) {
            String step = pick(
                    random,
                    "((Step<Integer>) new L#(@)).step(@)",
                    "((Hop) new L#(@)).hop(@@)",
                    "new L#(@).getX()",
                    "new L#(@).x",
                    "L#.made",
                    "L#.twice(@)",
                    "(((Hop) new L" + random.nextInt(LEAVES) + "(@)) instanceof "
                            + pick(random, "Cloneable", "Base", "Cloneable") + ")");
            steps.append("log += \" \" + %s;"
                    .formatted(step.replace("#", String.valueOf(random.nextInt(LEAVES)))
                            .replace("@", String.valueOf(1 + i))));
        }
        return steps.toString();
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static String overrides(Random random, String modifier, String owner, String parent) {
        StringBuilder methods = new StringBuilder();
        for (int method = 0; method < METHODS; method++) {
            if (random.nextInt(3) == 0) {
                String up = !parent.isEmpty() && random.nextBoolean() ? parent + ".m" + method + "();" : "";
                String on = method + 1 < METHODS && random.nextBoolean() ? "m" + (method + 1) + "();" : "";
                methods.append(
                        "%s void m%d() { log += \" %s.m%2$d\"; %s %s }".formatted(modifier, method, owner, up, on));
            }
        }
        return methods.toString();
    }

    private static String calls(Random random) {
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < 3; i++) {
            String call = switch (random.nextInt(5)) {
                case 0 -> "new C%d().m%d();";
                case 1 -> "((I0) new C%d()).m%d();";
                case 2 -> "((Runnable) new C%d()::m%d).run();";
                case 3 -> "((I0) Class.forName(\"lib.Lib$C%d\").newInstance()).m%d();";
                default -> "C%d.class.getMethod(\"m%d\").invoke(new C%1$d());";
            };
            calls.append(call.formatted(random.nextInt(CLASSES), random.nextInt(METHODS)));
        }
        return calls + "return log;";
    }
}
