package dev.phin.cache;

import dev.phin.archive.Content;
import dev.phin.engine.ClassResult;
import org.jspecify.annotations.Nullable;

/**
 * What became of one class.
 *
 * @param result for the report; one that was saved lacks its bytes
 * @param size how many bytes those were
 * @param content null if the entry stays as it is
 */
public record Rewritten(
        ClassResult result, int size, @Nullable Content content) {
    public Rewritten(ClassResult result, @Nullable Content content) {
        this(result, result.bytes().length, content);
    }
}
