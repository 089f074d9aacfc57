package dev.phin.codegen.tables;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.ir.Edge;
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
public final class HandlerTable {
    /** An entry of the exception table. It counts in instructions and leaves out its end. */
    public static final class Entry {
        private final int start;
        private final int end;
        private final MachineBlock landing;
        private final Edge irEdge;

        Entry(int start, int end, MachineBlock landing, Edge irEdge) {
            this.start = start;
            this.end = end;
            this.landing = landing;
            this.irEdge = irEdge;
        }

        public int start() {
            return start;
        }

        public int end() {
            return end;
        }

        public int landing() {
            return landing.index;
        }

        /** One of the catch edges that it stands for. */
        public Edge edge() {
            return irEdge;
        }
    }

    private record Change(int slot, @Nullable Object item) {}

    private static final class Range {
        final MachineEdge edge;
        final int start;
        int end;

        Range(MachineEdge edge, int start) {
            this.edge = edge;
            this.start = start;
        }
    }

    private final StackMapBuilder frames;
    private final List<Entry> entries = new ArrayList<>();

    /** The outermost first. */
    private final List<Range> open = new ArrayList<>();

    /** What the slots have held since the last instruction that had handlers, or since a lock was taken. */
    private final List<Change> changes = new ArrayList<>();

    /** The instruction after a {@code monitorenter}, until an instruction that can throw comes; otherwise -1. */
    private int afterLock = -1;

    /** The last {@code iload} of a slot that has no opcode of its own, or -1. */
    private int lastIntLoad = -1;

    HandlerTable(StackMapBuilder frames) {
        this.frames = frames;
    }

    List<Entry> entries() {
        return entries;
    }

    void noteChange(int slot, @Nullable Object item) {
        if (!open.isEmpty() || afterLock >= 0) {
            changes.add(new Change(slot, item));
        }
    }

    /** Takes note of an instruction that is about to run with these slots. */
    void visit(MachineInst insn, @Nullable Object[] slots) {
        if (insn.block != null && insn.block.isLanding) {
            afterLock = -1;
            for (int i = 0; i < open.size(); i++) {
                if (open.get(i).edge.to == insn.block) {
                    closeFrom(i); // C1 refuses a handler that covers its own entry
                }
            }
        }
        if (insn.kind != MachineInst.Kind.INST) {
            if (insn.kind == MachineInst.Kind.LOAD && insn.type.kind() == Type.Kind.INT && insn.size() > 1) {
                lastIntLoad = insn.index;
            }
            return;
        }
        if (insn.edges.length > 0) {
            cover(insn, slots);
        } else if ((!open.isEmpty() || afterLock >= 0) && Effects.mayThrow(insn.inst())) {
            closeAll();
        }
        if (insn.is(Op.MONITOR_ENTER)) {
            // The interpreter reports a failure to lock at the next instruction, where the unlocking handler starts.
            afterLock = insn.index + 1;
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

    private void cover(MachineInst insn, @Nullable Object[] slots) {
        MachineEdge[] edges = insn.edges;
        int kept = 0;
        while (kept < open.size()
                && kept < edges.length
                && continues(open.get(kept).edge, edges[edges.length - 1 - kept])) {
            kept++;
        }
        closeFrom(kept);
        int start = afterLock >= 0 ? afterLock : insn.index;
        for (int i = 0; i < edges.length; i++) {
            MachineEdge edge = edges[edges.length - 1 - i];
            FrameConstraints constraints = frames.constraintsOf(edge.to);
            constraints.arrive(slots, List.of());
            if (i >= kept) {
                start = start < insn.index && spansChanges(constraints) ? start : insn.index;
                open.add(new Range(edge, Math.min(start, throwsAt(insn))));
            }
            open.get(i).end = insn.index + 1;
        }
        changes.clear();
        afterLock = -1;
    }

    /** HotSpot's interpreter fuses an {@code iload} with a {@code caload} after it, and then throws at the former. */
    private int throwsAt(MachineInst insn) {
        boolean isFused =
                insn.is(Op.ARRAY_LOAD) && insn.inst().element() == Element.CHAR && lastIntLoad == insn.index - 1;
        return isFused ? lastIntLoad : insn.index;
    }

    private boolean continues(MachineEdge old, MachineEdge edge) {
        return old.to == edge.to
                && Objects.equals(catchType(old), catchType(edge))
                && spansChanges(frames.constraintsOf(edge.to));
    }

    private static @Nullable String catchType(MachineEdge edge) {
        return Objects.requireNonNull(edge.caught).catchType();
    }

    private boolean spansChanges(FrameConstraints constraints) {
        for (Change change : changes) {
            if (!constraints.accepts(change.slot, change.item)) {
                return false;
            }
        }
        for (Change change : changes) {
            constraints.allow(change.slot, change.item);
        }
        return true;
    }

    // Inner ranges close first, and so come first in the table.
    private void closeFrom(int first) {
        while (open.size() > first) {
            Range range = open.removeLast();
            entries.add(new Entry(range.start, range.end, range.edge.to, Objects.requireNonNull(range.edge.caught)));
        }
    }
}
