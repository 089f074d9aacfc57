package dev.phin.lift;

import dev.phin.ir.Value;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The first cells of a {@link FrameState} at one moment. It shares with the one before it the pages that have not changed. */
final class Snapshot {
    static final Snapshot EMPTY = new Snapshot(new Value[0][], 0);

    private static final int PAGE = 64;

    private final @Nullable Value[][] pages;
    final int size;

    private Snapshot(@Nullable Value[][] pages, int size) {
        this.pages = pages;
        this.size = size;
    }

    /** Takes the next one. */
    Snapshot next(@Nullable Value[] cells, int count) {
        @Nullable Value[][] taken = new Value[(count + PAGE - 1) / PAGE][];
        for (int page = 0; page < taken.length; page++) {
            int from = page * PAGE;
            boolean isShared = from + PAGE <= Math.min(size, count) && isSame(pages[page], cells, from);
            taken[page] = isShared ? pages[page] : Arrays.copyOfRange(cells, from, Math.min(count, from + PAGE));
        }
        return new Snapshot(taken, count);
    }

    @Nullable
    Value get(int cell) {
        return pages[cell / PAGE][cell % PAGE];
    }

    @SuppressWarnings("ReferenceEquality") // snapshots share the pages that did not change
    void markDifferences(Snapshot other, BitSet cells) {
        int common = Math.min(size, other.size);
        cells.set(common, Math.max(size, other.size));
        for (int from = 0; from < common; from += PAGE) {
            @Nullable Value[] page = pages[from / PAGE];
            @Nullable Value[] otherPage = other.pages[from / PAGE];
            for (int i = page == otherPage ? -1 : Math.min(PAGE, common - from) - 1; i >= 0; i--) {
                if (page[i] != otherPage[i]) {
                    cells.set(from + i);
                }
            }
        }
    }

    void copyTo(@Nullable Value[] cells) {
        for (int page = 0; page < pages.length; page++) {
            System.arraycopy(pages[page], 0, cells, page * PAGE, pages[page].length);
        }
    }

    private static boolean isSame(@Nullable Value[] page, @Nullable Value[] cells, int from) {
        for (int i = 0; i < page.length; i++) {
            if (page[i] != cells[from + i]) {
                return false;
            }
        }
        return true;
    }
}
