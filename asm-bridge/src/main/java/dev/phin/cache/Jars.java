package dev.phin.cache;

import dev.phin.archive.Container;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * The nested jars that are each one {@link Part}. Hashing them takes as long as listing them, so another thread does it
 * meanwhile.
 */
public final class Jars implements AutoCloseable {
    /** A saved part is read into memory whole, so a larger jar is divided. */
    private static final long MOST_BYTES = 16 << 20;

    private final Map<Container, Part> parts = new HashMap<>();
    private final ExecutorService hasher = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("phin-hasher").factory());

    /** Takes a nested archive that is listed, with all that it holds. */
    public void add(Container nested) {
        if (nested.size() <= MOST_BYTES && nested.tree().size() == 1) {
            Part part = new Part(nested, true);
            parts.put(nested, part);
            // A failure comes again to whoever needs the digest.
            var _ = hasher.submit(part::digest);
        }
    }

    @Nullable
    Part partOf(Container container) {
        return parts.get(container);
    }

    /** Only once the inputs are closed, since to interrupt a read closes its file. */
    @Override
    public void close() {
        hasher.shutdownNow();
    }
}
