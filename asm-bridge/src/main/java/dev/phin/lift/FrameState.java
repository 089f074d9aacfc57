package dev.phin.lift;

import dev.phin.ir.Literal;
import dev.phin.ir.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values in the slots and on the stack: one cell a word, the slots first. A long's second cell is empty. */
final class FrameState {
    /** In a dead slot: some reference, which differs between the paths to here. */
    static final Literal ANY_OBJECT = Literal.ofNull();

    final @Nullable Value[] cells;
    final int slots;
    int top;

    private Snapshot last = Snapshot.EMPTY;

    FrameState(int slots, int stack) {
        cells = new Value[slots + stack];
        this.slots = slots;
        top = slots;
    }

    Snapshot snapshot() {
        last = last.next(cells, top);
        return last;
    }

    Snapshot snapshotOfSlots() {
        last = last.next(cells, slots);
        return last;
    }

    void restore(Snapshot snapshot) {
        top = snapshot.size;
        snapshot.copyTo(cells);
    }

    Value get(int cell) {
        return Objects.requireNonNull(cells[cell], "a slot or stack entry has no value");
    }

    void push(Value value) {
        cells[top++] = value;
        if (value.type().size() == 2) {
            cells[top++] = null;
        }
    }

    Value pop() {
        top -= cells[top - 1] == null ? 2 : 1;
        return get(top);
    }

    Value[] pop(int count) {
        Value[] values = new Value[count];
        for (int i = count - 1; i >= 0; i--) {
            values[i] = pop();
        }
        return values;
    }

    /** Copies the top words and puts the copy under them and {@code depth} more. */
    void duplicate(int words, int depth) {
        int base = top - words - depth;
        System.arraycopy(cells, base, cells, base + words, words + depth);
        System.arraycopy(cells, top, cells, base, words);
        top += words;
    }

    boolean holdsInSlot(Value value) {
        for (int slot = 0; slot < slots; slot++) {
            if (cells[slot] == value) {
                return true;
            }
        }
        return false;
    }

    void replace(Value old, Value value) {
        for (int cell = 0; cell < top; cell++) {
            if (cells[cell] == old) {
                cells[cell] = value;
            }
        }
    }
}
