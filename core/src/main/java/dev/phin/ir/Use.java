package dev.phin.ir;

import org.jspecify.annotations.Nullable;

/** One operand or argument, linked into its value's list of uses. */
public final class Use {
    private final User user;
    int index;
    private Value value;
    private @Nullable Use previous;

    @Nullable
    Use next;

    Use(User user, int index, Value value) {
        this.user = user;
        this.index = index;
        this.value = value;
        link();
    }

    public User user() {
        return user;
    }

    /** Which of the user's operands or arguments this is. */
    public int index() {
        return index;
    }

    public Value value() {
        return value;
    }

    /** The value's next use, in no meaningful order. */
    public @Nullable Use next() {
        return next;
    }

    public boolean isRelease() {
        return user instanceof Inst inst && inst.op() == Op.RELEASE;
    }

    public void set(Value other) {
        unlink();
        value = other;
        link();
    }

    private void link() {
        if (value instanceof Literal) {
            return;
        }
        next = value.firstUse;
        if (next != null) {
            next.previous = this;
        }
        value.firstUse = this;
        value.useCount++;
    }

    void unlink() {
        if (previous != null) {
            previous.next = next;
        } else if (value.firstUse == this) {
            value.firstUse = next;
        } else {
            return;
        }
        if (next != null) {
            next.previous = previous;
        }
        previous = null;
        next = null;
        value.useCount--;
    }
}
