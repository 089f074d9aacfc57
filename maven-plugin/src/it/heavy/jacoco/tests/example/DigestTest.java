package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** The library covers a part of the method with this test, and the application the rest. */
class DigestTest {
    @Test
    void digests() {
        int count = Integer.getInteger("count");
        assertEquals(Map.of(1, 0L, 100, -987602L).get(count), new Main().digest(count));
    }
}
