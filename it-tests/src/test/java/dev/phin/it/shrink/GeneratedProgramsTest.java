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

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("phin.programs", 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void logTheSame(int seed, @TempDir Path folder) throws Throwable {
        Random random = new Random(seed);
        Application before = Application.of(folder, calls(random), types(random));

        assertThat(before.shrink().run("")).isEqualTo(before.run(""));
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
