package dev.phin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressViewTest {
    private static String show(long delay) {
        StringWriter screen = new StringWriter();
        try (ProgressView view = new ProgressView(new PrintWriter(screen), delay)) {
            view.update(1, 40);
            view.update(30, 40);
        }
        return screen.toString();
    }

    @Test
    void drawsOnOneLineAndThenClearsIt() {
        assertThat(show(0)).contains("75%", "30/40").doesNotContain("\n").endsWith("    \r");
    }

    @Test
    void drawsNothingOffATerminal() {
        assertThat(show(ProgressView.NEVER)).isEmpty();
    }
}
