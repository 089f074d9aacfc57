package dev.phin.lift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Literal;
import dev.phin.ir.Value;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    @Test
    void eachKeepsItsCellsWhileTheyChangeAndShareTheirPages() {
        Random random = new Random(1);
        Value[] cells = new Value[1100];
        Map<Snapshot, Value[]> expected = new LinkedHashMap<>();
        Snapshot last = Snapshot.EMPTY;
        for (int i = 0; i < 500; i++) {
            cells[random.nextInt(cells.length)] = Literal.of(i);
            int count = i % 7 == 0 ? 256 * random.nextInt(5) : random.nextInt(cells.length);
            last = last.next(cells, count);
            expected.put(last, Arrays.copyOf(cells, count));
        }

        expected.forEach((snapshot, values) -> {
            Value[] copied = new Value[snapshot.size];
            snapshot.copyTo(copied);
            assertThat(copied).isEqualTo(values);
            Arrays.setAll(copied, snapshot::get);
            assertThat(copied).isEqualTo(values);
        });
    }
}
