package dev.phin.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.pipeline.Passes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the code of the passes that encode data anew, where a listing cannot show that the numbers are right. */
class EncodingsTest {
    private static final int METHODS = 60;

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "boolean,1",
        "byte,8",
        "char,16",
        "short,16",
        "int,9",
        "int,21",
        "int,32",
        "long,40",
        "long,64",
        "float,30",
        "double,62"
    })
    void packedTablesHoldTheSameElements(String type, int bits) throws Exception {
        String elements = IntStream.range(0, 150)
                .mapToObj(i -> element(type, i % 11 == 0 ? 0 : random.nextLong() >>> (Long.SIZE - bits)))
                .collect(joining(", "));
        byte[] input = Fixtures.compile(
                folder,
                "Sample",
                "public class Sample { public static final Object TABLE = new %s[] {%s}; }".formatted(type, elements));

        byte[] output = run("array-init", input);

        assertThat(Fixtures.read(output).methods).allMatch(method -> method.instructions.size() < 60);
        assertThat(load(output).getField("TABLE").get(null))
                .isEqualTo(load(input).getField("TABLE").get(null));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -20, 1000, Integer.MIN_VALUE, Integer.MAX_VALUE - 69})
    void clusteredSwitchesTakeTheSameCases(int base) throws Exception {
        String methods = IntStream.range(0, METHODS)
                .mapToObj(m ->
                        "public static int f%d(int x) { %s return 0; }\n".formatted(m, dispatch(base, m % 2 == 0)))
                .collect(joining());
        byte[] input = Fixtures.compile(folder, "Sample", "public class Sample {" + methods + "}");

        byte[] output = run("lower-switch", input);

        String spelled =
                Fixtures.read(output).methods.stream().map(Fixtures::spell).collect(joining(" "));
        assertThat(spelled).contains("iushr", "lushr", "if_icmpeq");
        Class<?> before = load(input);
        Class<?> after = load(output);
        for (int m = 0; m < METHODS; m++) {
            for (int offset = -140; offset < 140; offset++) {
                assertThat(after.getMethod("f" + m, int.class).invoke(null, base + offset))
                        .as("f%d(%d)", m, base + offset)
                        .isEqualTo(before.getMethod("f" + m, int.class).invoke(null, base + offset));
            }
        }
    }

    private static String element(String type, long bits) {
        return switch (type) {
            case "boolean" -> String.valueOf(bits != 0);
            case "float" -> Float.toHexString(-Float.intBitsToFloat((int) bits)) + "f";
            case "double" -> Double.toHexString(-Double.longBitsToDouble(bits));
            default -> "(%s) %sL".formatted(type, bits);
        };
    }

    /** Groups of keys that each return their number, as a switch or as chains of comparisons. */
    private String dispatch(int base, boolean asSwitch) {
        int span = List.of(6, 30, 60, 70).get(random.nextInt(4));
        int groups = 1 + random.nextInt(3);
        Map<Integer, List<Integer>> keys = new TreeMap<>();
        random.ints(1 + random.nextInt(16), 0, span)
                .distinct()
                .forEach(key -> keys.computeIfAbsent(1 + key % groups, group -> new ArrayList<>())
                        .add(base + key));
        StringBuilder code = new StringBuilder();
        keys.forEach((group, members) -> {
            List<String> numbers = members.stream().map(String::valueOf).toList();
            String test = asSwitch
                    ? "case " + String.join(": case ", numbers) + ":"
                    : "if (x == " + String.join(" || x == ", numbers) + ")";
            code.append(test).append(" return ").append(group).append(';');
        });
        return asSwitch ? "switch (x) {" + code + "}" : code.toString();
    }

    private static byte[] run(String pass, byte[] input) {
        Passes passes = new Passes(List.of());
        return Fixtures.optimize(input, true, passes.named("simplify-cfg"), passes.named(pass))
                .bytes();
    }

    private static Class<?> load(byte[] bytes) {
        return new ClassLoader(null) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
    }
}
