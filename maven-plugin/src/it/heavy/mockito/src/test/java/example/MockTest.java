package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MockTest {
    @Test
    void spiesOnASplitMethod() {
        assertTrue(Arrays.toString(Main.class.getDeclaredMethods()).contains("digest$phin$"));
        Main main = spy(new Main());
        when(main.digest(1)).thenReturn(-1L);
        assertEquals(-1, main.digest(1));
        assertEquals(-987602, main.digest(100));
        verify(main).digest(1);
        verify(main).digest(100);
        verifyNoMoreInteractions(main);
    }
}
