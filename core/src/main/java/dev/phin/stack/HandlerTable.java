package dev.phin.stack;

import dev.phin.ir.Effects;
import dev.phin.ir.Element;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the exception table. A range runs on over code that cannot throw, so long as every type that the slots take
 * on the way fits its handler's frame.
 */
final class HandlerTable {
    private record Change(int slot, @Nullable Object item) {}

    private static final class Range {
        final Link link;
        final int start;
        int end;

        Range(Link link, int start) {
            this.link = link;
            this.start = start;
        }
    }

    private final Frames frames;
    private final List<StackCode.Handler> entries = new ArrayList<>();

    /** The outermost first. */
    private final List<Range> open = new ArrayList<>();

    /** What the slots have held since the last instruction that had handlers, or since a lock was taken. */
    private final List<Change> changes = new ArrayList<>();

    /** The step after a {@code monitorenter}, until an instruction that can throw comes; otherwise -1. */
    private int afterLock = -1;

    /** The last {@code iload} of a slot that has no opcode of its own, or -1. */
    private int lastIntLoad = -1;

    HandlerTable(Frames frames) {
        this.frames = frames;
    }

    List<StackCode.Handler> entries() {
        return entries;
    }

    void noteChange(int slot, @Nullable Object item) {
        if (!open.isEmpty() || afterLock >= 0) {
            changes.add(new Change(slot, item));
        }
    }

    /** Takes note of a step that is about to run with these slots. */
    void visit(Step step, @Nullable Object[] slots) {
        if (step.chunk != null && step.chunk.isLanding) {
            afterLock = -1;
            for (int i = 0; i < open.size(); i++) {
                if (open.get(i).link.to == step.chunk) {
                    closeFrom(i); // C1 refuses a handler that covers its own entry
                }
            }
        }
        if (step.kind != Step.Kind.INST) {
            if (step.kind == Step.Kind.LOAD && step.type.kind() == Type.Kind.INT && step.size() > 1) {
                lastIntLoad = step.index;
            }
            return;
        }
        if (step.links.length > 0) {
            cover(step, slots);
        } else if ((!open.isEmpty() || afterLock >= 0) && Effects.mayThrow(step.inst())) {
            closeAll();
        }
        if (step.is(Op.MONITOR_ENTER)) {
            // The interpreter reports a failure to lock at the next instruction, where the unlocking handler starts.
            afterLock = step.index + 1;
            for (int slot = 0; slot < slots.length; slot++) {
                changes.add(new Change(slot, slots[slot]));
            }
        }
    }

    void closeAll() {
        closeFrom(0);
        changes.clear();
        afterLock = -1;
    }

    private void cover(Step step, @Nullable Object[] slots) {
        Link[] links = step.links;
        int kept = 0;
        while (kept < open.size()
                && kept < links.length
                && continues(open.get(kept).link, links[links.length - 1 - kept])) {
            kept++;
        }
        closeFrom(kept);
        int start = afterLock >= 0 ? afterLock : step.index;
        for (int i = 0; i < links.length; i++) {
            Link link = links[links.length - 1 - i];
            Site site = frames.siteOf(link.to);
            site.arrive(slots, List.of());
            if (i >= kept) {
                start = start < step.index && spansChanges(site) ? start : step.index;
                open.add(new Range(link, Math.min(start, throwsAt(step))));
            }
            open.get(i).end = step.index + 1;
        }
        changes.clear();
        afterLock = -1;
    }

    /** HotSpot's interpreter fuses an {@code iload} with a {@code caload} after it, and then throws at the former. */
    private int throwsAt(Step step) {
        boolean isFused =
                step.is(Op.ARRAY_LOAD) && step.inst().element() == Element.CHAR && lastIntLoad == step.index - 1;
        return isFused ? lastIntLoad : step.index;
    }

    private boolean continues(Link old, Link link) {
        return old.to == link.to
                && Objects.equals(catchType(old), catchType(link))
                && spansChanges(frames.siteOf(link.to));
    }

    private static @Nullable String catchType(Link link) {
        return Objects.requireNonNull(link.caught).catchType();
    }

    private boolean spansChanges(Site site) {
        for (Change change : changes) {
            if (!site.accepts(change.slot, change.item)) {
                return false;
            }
        }
        for (Change change : changes) {
            site.allow(change.slot, change.item);
        }
        return true;
    }

    // Inner ranges close first, and so come first in the table.
    private void closeFrom(int first) {
        while (open.size() > first) {
            Range range = open.removeLast();
            entries.add(new StackCode.Handler(
                    range.start, range.end, range.link.to, Objects.requireNonNull(range.link.caught)));
        }
    }
}
