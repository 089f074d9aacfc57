package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;

class ShrunkIT {
    @Test
    void runsOnWhatIsLeft() {
        assertEquals("long[][]", Main.describe("[[J"));
        assertNull(Main.class.getResource("/org/objectweb/asm/signature/SignatureWriter.class"));
    }
}
