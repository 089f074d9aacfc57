package dev.phin.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MethodPatternTest {
    private static final String OWNER = "java/util/HashMap";
    private static final String DESCRIPTOR = "()[Ljava/util/HashMap$Node;";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java.util.HashMap.resize",
                "HashMap#resize",
                "HashMap::resize",
                "HashMap.resize",
                "#resize",
                "java/util/HashMap.resize()[Ljava/util/HashMap$Node;",
                "HashMap.resize()",
                "resize()",
                "java/util/HashMap.resize:()[Ljava/util/HashMap$Node;",
                "java.util.HashMap",
                "java/util/HashMap.class",
                "HashMap",
                "java.util",
                "java",
                "java/util/",
                "java.util.*",
                "java/**",
                "java/util/**/*.class",
                "**/HashMap.class",
                "*Map",
                "*.resize",
                "Hash*#re?ize",
                "*",
                " HashMap "
            })
    void matches(String text) {
        MethodPattern pattern = new MethodPattern(text);
        assertThat(pattern.accepts(OWNER, "resize", DESCRIPTOR)).isTrue();
        assertThat(pattern.mayMatch(OWNER)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Map",
                "java.ut",
                "util.HashMap",
                "HashMap#size",
                "HashMap.resize(I)",
                "HashMap.resize()V",
                "LinkedHashMap#resize",
                "java/lang/*",
                "hashmap",
                "**/*size",
                "HashMap$Node",
                "*.jar"
            })
    void doesNotMatch(String text) {
        assertThat(new MethodPattern(text).accepts(OWNER, "resize", DESCRIPTOR)).isFalse();
    }

    @Test
    void nestedClassesTakeADotOrADollar() {
        for (String text : new String[] {"HashMap.Node", "HashMap$Node#<init>", "java.util.HashMap.Node.<init>"}) {
            assertThat(new MethodPattern(text).accepts(OWNER + "$Node", "<init>", "()V"))
                    .as(text)
                    .isTrue();
        }
        assertThat(new MethodPattern("HashMap").accepts(OWNER + "$Node", "<init>", "()V"))
                .isFalse();
    }

    @Test
    void aSpelledMethodMatchesThatOverloadAlone() {
        MethodPattern pattern = new MethodPattern(MethodPattern.spell("a/B$1", "f", "(La/C;)V"));
        assertThat(pattern.accepts("a/B$1", "f", "(La/C;)V")).isTrue();
        assertThat(pattern.accepts("a/B$1", "f", "(La/D;)V")).isFalse();
    }
}
