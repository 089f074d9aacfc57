package dev.phin.cache;

import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.archive.Packed;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Classes whose results are saved and reused together: all of a nested jar, or one package of another container. */
public final class Part {
    private final Container container;
    private final boolean isArchive;
    private final List<Entry> classes = new ArrayList<>();
    private @Nullable String digest;

    Part(Container container, boolean isArchive) {
        this.container = container;
        this.isArchive = isArchive;
    }

    public Container container() {
        return container;
    }

    /** Whether it is its whole container, whose rewritten bytes are then saved in place of the classes'. */
    public boolean isArchive() {
        return isArchive;
    }

    /** In the container's order. */
    public List<Entry> classes() {
        return classes;
    }

    /** Stands for its content, which must be in a zip. */
    public synchronized String digest() throws IOException {
        if (digest == null) {
            MessageDigest sum = Stamps.newDigest();
            sum.update((byte) (isArchive ? 1 : 0));
            if (isArchive) {
                Packed.digest(container, sum);
            } else {
                for (Entry entry : classes) {
                    Packed.digest(entry, sum);
                }
            }
            digest = HexFormat.of().formatHex(sum.digest());
        }
        return digest;
    }
}
