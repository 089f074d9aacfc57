package dev.phin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.pass.Policy;
import dev.phin.pipeline.Pipeline;
import dev.phin.verify.Jvm;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExcludedClassTest {
    @ParameterizedTest
    @ValueSource(strings = {"org/apache/commons/lang3/BitField", "org/apache/commons/lang3/builder/Builder"})
    void keepsItsBytes(String name) {
        byte[] input = ClassFuzzer.LIBRARY.get(name);
        assertThat(optimize(input, true)).isNotEqualTo(input);
        assertThat(optimize(input, false)).isSameAs(input);
    }

    private static byte[] optimize(byte[] input, boolean included) {
        Settings settings = new Settings(
                new Pipeline(List.of()), false, Policy.HOTSPOT_LIMIT, false, (owner, name, type) -> included);
        return new ClassOptimizer(settings, Jvm.index(Map.of())).optimize(input).bytes();
    }
}
