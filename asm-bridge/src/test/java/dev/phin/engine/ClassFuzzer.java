package dev.phin.engine;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.pass.Policy;
import dev.phin.pipeline.Passes;
import dev.phin.verify.Asm;
import dev.phin.verify.Jvm;
import dev.phin.verify.Jvm.Ruling;
import dev.phin.verify.Jvm.Verdict;
import dev.phin.verify.Mutator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Holds the path from class bytes to class bytes to the JVM's verdicts. Jazzer calls it in the profile fuzz-classes. */
public final class ClassFuzzer {
    static final Map<String, byte[]> LIBRARY = Jvm.jarOf(StringUtils.class);

    private static final int SEED_LIMIT = 4000;
    private static final String SUBROUTINES =
            "catch a b h, aload 0, monitorenter, a:, iload 1, iload 1, idiv, istore 1,"
                    + " b:, jsr unlock, iload 1, ireturn, h:, astore 2, jsr unlock, aload 2, athrow,"
                    + " unlock:, astore 3, jsr count, aload 0, monitorexit, ret 3, count:, astore 4, iinc 1 1, ret 4";
    private static final ClassIndex INDEX = Jvm.index(LIBRARY);

    private ClassFuzzer() {}

    /** What the JVM and Phin said of one input. */
    record Trial(Ruling jvm, ClassResult phin) {}

    /** Writes small real classes into a folder, for the fuzzer to start from. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        List<byte[]> seeds = new ArrayList<>();
        Mutator mutator = new Mutator(1);
        for (byte[] bytes : LIBRARY.values()) {
            if (bytes.length < SEED_LIMIT && new String(bytes, StandardCharsets.ISO_8859_1).contains("StackMapTable")) {
                seeds.add(bytes);
                seeds.add(mutator.edit(bytes, true));
            }
        }
        seeds.add(Asm.bytes(Asm.type(Opcodes.V1_4, "T", "java/lang/Object", Asm.method("f(I)I", SUBROUTINES))));
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(folder.resolve("seed-" + i), seeds.get(i));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        check(input, input.length % 2 == 0);
    }

    static Trial check(byte[] input, boolean forSize) {
        Passes passes = new Passes(List.of());
        Settings settings = new Settings(
                passes.pipeline(passes.preset(forSize), List.of()),
                forSize,
                Policy.HOTSPOT_LIMIT,
                true,
                (owner, name, descriptor) -> true);
        ClassOptimizer optimizer = new ClassOptimizer(settings, INDEX);
        Ruling before = Jvm.link(input, LIBRARY);
        ClassResult result;
        try {
            result = optimizer.optimize(input);
        } catch (SelfCheckException e) {
            require(before.verdict() != Verdict.LINKS, "failed on a class that links", e);
            return new Trial(before, new ClassResult("", input, List.of(), Map.of(), e.getMessage()));
        }
        if (result.problem() != null) {
            require(Arrays.equals(result.bytes(), input), "changed a class that it refused", result.problem());
            // The JVM does not look into annotations or into attributes that are newer than the class.
            boolean excused = !result.problem().startsWith("it does not verify");
            require(excused || before.verdict() != Verdict.LINKS, "refused a class that links", result.problem());
        } else if (before.verdict() != Verdict.UNLINKABLE) {
            Ruling after = Jvm.link(result.bytes(), LIBRARY);
            if (before.verdict() == Verdict.LINKS) {
                require(after.verdict() == Verdict.LINKS, "broke a class", after.reason());
            } else {
                require(after.verdict() != Verdict.LINKS, "made a class valid", before.reason());
            }
            require(new ClassReader(result.bytes()).getClassName().equals(result.name()), "renamed", result.name());
        }
        return new Trial(before, result);
    }

    private static void require(boolean condition, String fault, Object detail) {
        if (!condition) {
            throw new AssertionError("Phin " + fault + ": " + detail, detail instanceof Throwable cause ? cause : null);
        }
    }
}
