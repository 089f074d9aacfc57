package dev.phin.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTest {
    @Test
    void escapesWhatATerminalWouldActOn() {
        assertThat(Text.printable("é\033[2J\n\ud800😀")).isEqualTo("é\\u001b[2J\\u000a\\ud800😀");
    }

    @Test
    void spellsNumbers() {
        assertThat(Text.number(-123_456)).isEqualTo("-123,456");
        assertThat(Text.count(1, "class")).isEqualTo("1 class");
        assertThat(Text.count(1_000, "class")).isEqualTo("1,000 classes");
        assertThat(Text.change(1000, 953)).isEqualTo("1,000 -> 953 bytes (-4.7%)");
        assertThat(Text.change(0, 0)).isEqualTo("0 bytes (unchanged)");
    }
}
