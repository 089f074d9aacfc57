package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.it.rig.Maven;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.zip.ZipFile;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.matcher.ElementMatchers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.tree.AbstractInsnNode;

/** Methods that other tools copy stay as they are, even when everything else is rewritten and split. */
class TemplatesTest {
    private static final String KOTLIN = "org.jetbrains.kotlin:kotlin-stdlib:2.5.0";
    private static final Options.Builder RUTHLESS =
            Options.builder().selfCheck(true).preset(Preset.SIZE).splitLimit(20);

    /** Byte Buddy turns the store to the parameter into a store to the advised method's own. */
    static final class Doubling {
        @Advice.OnMethodEnter
        static void enter(@Advice.Argument(value = 0, readOnly = false) int argument) {
            argument *= 2;
        }

        @Advice.OnMethodExit(backupArguments = false)
        static void exit(@Advice.Return(readOnly = false) int result) {
            result += 1000;
        }
    }

    public static final class Advised implements IntUnaryOperator {
        @Override
        public int applyAsInt(int limit) {
            int sum = 0;
            for (int left = limit; left > 0; left--) {
                sum += left;
            }
            return sum;
        }
    }

    @Test
    void optimizedAdviceAppliesToAnOptimizedMethod() throws ReflectiveOperationException {
        byte[] advice = Classes.optimize(ClassFileLocator.ForClassLoader.read(Doubling.class), RUTHLESS);
        byte[] target = Classes.optimize(
                ClassFileLocator.ForClassLoader.read(Advised.class),
                Options.builder().selfCheck(true));

        byte[] advised = new ByteBuddy()
                .redefine(Advised.class, ClassFileLocator.Simple.of(Advised.class.getName(), target))
                .visit(Advice.to(Doubling.class, ClassFileLocator.Simple.of(Doubling.class.getName(), advice))
                        .on(ElementMatchers.named("applyAsInt")))
                .make()
                .getBytes();

        assertThat(((IntUnaryOperator) Classes.load(advised).getConstructor().newInstance()).applyAsInt(2))
                .isEqualTo(1010);
    }

    @ParameterizedTest
    @CsvSource({
        "kotlin/collections/CollectionsKt___CollectionsKt, associateByTo, true", // marked by a variable
        "kotlin/collections/CollectionsKt___CollectionsKt, filterIsInstanceTo, true", // reified
        "kotlin/StandardKt__StandardKt, repeat, true", // @InlineOnly
        "kotlin/text/StringsKt__StringsJVMKt, toByteArray$default, true",
        "kotlin/comparisons/ComparisonsKt__ComparisonsKt$compareBy$2, compare, true", // declared in an inline function
        "kotlin/collections/CollectionsKt___CollectionsKt, requireNoNulls, false",
        "kotlin/text/StringsKt__IndentKt, replaceIndent, false" // only calls inline functions
    })
    void kotlinsInlineFunctionsStay(String owner, String name, boolean stays) throws IOException {
        try (ZipFile jar = new ZipFile(Maven.fetch(KOTLIN).jar().toFile());
                InputStream in = jar.getInputStream(jar.getEntry(owner + ".class"))) {
            byte[] before = in.readAllBytes();
            byte[] after = Classes.optimize(before, RUTHLESS);

            assertThat(opcodes(after, name).equals(opcodes(before, name))).isEqualTo(stays);
        }
    }

    private static List<Integer> opcodes(byte[] bytes, String name) {
        return Classes.instructions(Classes.method(Classes.read(bytes), name))
                .map(AbstractInsnNode::getOpcode)
                .toList();
    }
}
