package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void runsOnSplitCode() {
        assertTrue(Arrays.toString(Main.class.getDeclaredMethods()).contains("digest$phin$"));
        assertEquals(-987602, new Main().digest(100));
    }
}
