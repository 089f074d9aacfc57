package dev.phin.verify;

import java.util.Arrays;

/** The locals and the stack at one point, one type to a slot. Locals past the end of the array are top. */
final class State {
    Object[] locals;
    Object[] stack;
    int depth;
    /** JVMS's {@code flagThisUninit}: a constructor has not yet called another. */
    boolean beforeSuper;

    /** The locals from this one on are tops. */
    int used;

    State(Object[] locals, Object[] stack, int depth, boolean beforeSuper) {
        this.locals = locals;
        used = locals.length;
        this.stack = stack;
        this.depth = depth;
        this.beforeSuper = beforeSuper;
    }

    static State blank(int locals) {
        Object[] tops = new Object[locals];
        Arrays.fill(tops, Types.TOP);
        return new State(tops, new Object[8], 0, false);
    }

    Object local(int slot) {
        return slot < locals.length ? locals[slot] : Types.TOP;
    }

    void set(int slot, Object type) {
        int length = locals.length;
        if (slot >= length) {
            locals = Arrays.copyOf(locals, slot + 1);
            Arrays.fill(locals, length, slot, Types.TOP);
        }
        locals[slot] = type;
        used = Math.max(used, slot + 1);
    }

    void push(Object type) {
        if (depth == stack.length) {
            stack = Arrays.copyOf(stack, 2 * depth + 2);
        }
        stack[depth++] = type;
    }

    /** Takes on the contents of a state that has no more locals than this one. */
    void assign(State other) {
        System.arraycopy(other.locals, 0, locals, 0, other.locals.length);
        Arrays.fill(locals, other.locals.length, Math.max(used, other.locals.length), Types.TOP);
        used = other.locals.length;
        depth = 0;
        for (int i = 0; i < other.depth; i++) {
            push(other.stack[i]);
        }
        beforeSuper = other.beforeSuper;
    }

    void replace(Object old, Object type) {
        for (int i = 0; i < used; i++) {
            if (old.equals(locals[i])) {
                locals[i] = type;
            }
        }
        for (int i = 0; i < depth; i++) {
            if (old.equals(stack[i])) {
                stack[i] = type;
            }
        }
    }

    /** Does one of the {@code pop}, {@code dup} and {@code swap} instructions. */
    void shuffle(int opcode) {
        int moved = StackEffects.moved(opcode);
        int under = StackEffects.under(opcode);
        int base = depth - moved - under;
        if (StackEffects.isPop(opcode)) {
            depth = base;
            return;
        }
        for (int i = 0; i < moved; i++) {
            push(stack[base + under + i]);
        }
        System.arraycopy(stack, base, stack, base + moved, under);
        System.arraycopy(stack, depth - moved, stack, base, moved);
        if (StackEffects.isSwap(opcode)) {
            depth--;
        }
    }
}
