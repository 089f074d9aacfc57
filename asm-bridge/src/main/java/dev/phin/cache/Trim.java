package dev.phin.cache;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Keeps a folder of the cache within its size. Other runs may be reading, writing and trimming it meanwhile. */
public final class Trim {
    /** Files that Phin did not name are not its to delete. */
    private static final Pattern OURS = Pattern.compile("[0-9a-f]{64}\\.\\w+");

    /** A small file counts as this much, which bounds their number too. */
    private static final long LEAST_BYTES = 16 << 10;

    private record Stored(File file, long bytes, long used) {}

    private Trim() {}

    /** Deletes the files that were used longest ago. A use sets a file's time. */
    public static void to(long mostBytes, Path folder) {
        List<Stored> all = new ArrayList<>();
        for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            if (OURS.matcher(file.getName()).matches()) {
                all.add(new Stored(file, Math.max(LEAST_BYTES, file.length()), file.lastModified()));
            }
        }
        all.sort(Comparator.comparingLong(Stored::used).reversed());
        long bytes = 0;
        for (Stored stored : all) {
            bytes += stored.bytes;
            if (bytes > mostBytes) {
                var _ = stored.file.delete();
            }
        }
    }
}
