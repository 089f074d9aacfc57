package dev.phin.archive;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bill of materials that follows the archives of its container as they change. Only the digits of hashes change. */
public final class Bill {
    private final HashText original;
    private final Map<Container, List<Place>> places = new HashMap<>();
    private byte @Nullable [] patched;

    private record Place(HashText.Hash hash, String algorithm) {}

    Bill(HashText original) {
        this.original = original;
    }

    void add(Container archive, HashText.Hash hash, String algorithm) {
        places.computeIfAbsent(archive, _ -> new ArrayList<>()).add(new Place(hash, algorithm));
    }

    void update(Container archive, Path rewritten) throws IOException {
        for (Place place : places.getOrDefault(archive, List.of())) {
            if (patched == null) {
                patched = original.text().getBytes(StandardCharsets.ISO_8859_1);
            }
            String hash = HashIndex.hash(() -> Files.newInputStream(rewritten), place.algorithm);
            boolean isLowerCase = original.text().startsWith(place.hash.hex(), place.hash.start());
            byte[] digits = (isLowerCase ? hash : hash.toUpperCase(Locale.ROOT)).getBytes(StandardCharsets.US_ASCII);
            System.arraycopy(digits, 0, patched, place.hash.start(), digits.length);
        }
    }

    /** The new content, or null if nothing has changed. Ask once the container's archives have been written. */
    public @Nullable Content content() {
        return patched == null ? null : original.entry().pack(patched);
    }
}
