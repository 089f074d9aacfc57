package dev.phin.shrink.program;

import org.jspecify.annotations.Nullable;

/**
 * Why something stays.
 *
 * @param from what it stays for; null for an entry point
 * @param isInferred whether it is anything but a plain reference
 */
public record Reason(String text, @Nullable Item from, boolean isInferred) {
    public static Reason usedBy(Item user) {
        return new Reason("used by", user, false);
    }

    public static Reason inferred(String text, @Nullable Item from) {
        return new Reason(text, from, true);
    }
}
