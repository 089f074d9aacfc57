package dev.phin.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiffTest {
    @Test
    void paintsRemovedLinesRedAndThenAddedLinesGreen() {
        assertThat(Diff.of("a\nb\nc\n", "a\nx\ny\n", true).lines().skip(1))
                .containsExactly(
                        " a", "\033[31m-b\033[0m", "\033[31m-c\033[0m", "\033[32m+x\033[0m", "\033[32m+y\033[0m");
    }
}
