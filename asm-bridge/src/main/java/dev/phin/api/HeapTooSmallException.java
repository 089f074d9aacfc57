package dev.phin.api;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A run was stopped because the heap ran out, or because the JVM did little but collect garbage. */
public final class HeapTooSmallException extends IOException {
    private static final long serialVersionUID = 1;

    HeapTooSmallException(@Nullable Throwable cause) {
        super(advice(), cause);
    }

    /** One line that says how to give this JVM a larger heap. */
    public static String advice() {
        long megabytes = Runtime.getRuntime().maxMemory() >> 20;
        long gigabytes = Math.max(2, Math.ceilDiv(2 * megabytes, 1024));
        return "out of memory in a heap of " + megabytes + " MB; allow more with -Xmx" + gigabytes
                + "g, in PHIN_OPTS, in MAVEN_OPTS or as an option of java, or use fewer threads";
    }
}
