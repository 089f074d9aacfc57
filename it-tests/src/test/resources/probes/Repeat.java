import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;

/**
 * Calls a workload a given number of times, and then for a given number of seconds. It prints a digest of the result,
 * the milliseconds that the first calls took, and those of one call in the best quarter of a second after them.
 */
public class Repeat {
    private static final long WINDOW_NANOS = 250_000_000;

    public static void main(String[] args) throws Exception {
        long start = System.nanoTime();
        Callable<?> workload = (Callable<?>) Class.forName(args[0]).getConstructor().newInstance();
        Object answer = workload.call();
        for (int i = 1; i < Integer.parseInt(args[1]); i++) {
            call(workload, answer);
        }
        long now = System.nanoTime();
        double first = now - start;
        double peak = first;
        for (long end = now + (long) (Double.parseDouble(args[2]) * 1e9); now < end; ) {
            long windowStart = now;
            int calls = 0;
            for (; now - windowStart < WINDOW_NANOS; now = System.nanoTime()) {
                call(workload, answer);
                calls++;
            }
            peak = Math.min(peak, (double) (now - windowStart) / calls);
        }
        UUID digest = UUID.nameUUIDFromBytes(answer.toString().getBytes(StandardCharsets.UTF_8));
        System.out.println(digest + " " + first / 1e6 + " " + peak / 1e6);
    }

    private static void call(Callable<?> workload, Object expected) throws Exception {
        if (!Objects.equals(workload.call(), expected)) {
            throw new IllegalStateException("the result changed between calls");
        }
    }
}
