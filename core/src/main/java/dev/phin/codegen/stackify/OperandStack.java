package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineInst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Brings each instruction's operands to the top of the stack, without moving any instruction.
 *
 * <p>Every result is first stored, and waits. If its consumer finds it in the right order, a load right after the store
 * keeps it on the stack, and {@link DupInsertion} later drops the pair. Other operands are loaded where the expression of
 * the next waiting operand starts, which may be far back.
 */
final class OperandStack {
    /** The code that leaves one value on the stack. */
    static class Tree {
        /** Its first instruction; null if nothing can be put under the value. */
        final @Nullable MachineInst start;

        /** The time of its first instruction. Only what was made earlier can be loaded under it. */
        final int time;

        Tree(@Nullable MachineInst start, int time) {
            this.start = start;
            this.time = time;
        }
    }

    static final class Waiting extends Tree {
        final UseInfo uses;

        /** Becomes the load that keeps it on the stack. */
        final MachineInst marker;

        final int claim;
        final int index;
        int consumer;

        private Waiting(Tree tree, UseInfo uses, MachineInst marker, int consumer, int claim, int index) {
            super(tree.start, tree.time);
            this.uses = uses;
            this.marker = marker;
            this.consumer = consumer;
            this.claim = claim;
            this.index = index;
        }
    }

    private final List<Waiting> stack = new ArrayList<>();
    private @Nullable Waiting[] taken = new Waiting[8];

    /** Lets a value wait for its consumer. */
    void offer(UseInfo uses, Tree tree, MachineInst marker, int consumer, int claim) {
        uses.waiting = new Waiting(tree, uses, marker, consumer, claim, stack.size());
        stack.add(uses.waiting);
    }

    /** Gives up on the values whose code starts at or after a time. */
    void dropSince(int time) {
        int size = stack.size();
        while (size > 0 && stack.get(size - 1).time >= time) {
            size--;
        }
        truncate(size);
    }

    /** Would two operands be found on the stack only if they were exchanged? */
    boolean preferExchanged(@Nullable UseInfo first, @Nullable UseInfo second, int now) {
        Waiting upper = waitingFor(second, now);
        if (upper == null || upper.claim == 0 || first == second) {
            return false;
        }
        Waiting lower = waitingFor(first, now);
        if (lower == null ? fitsUnder(first, upper) : lower.index < upper.index || lower.claim == 0) {
            return false;
        }
        return match(new UseInfo[] {second, first}, 2, now) == null && taken[0] != null && taken[1] == lower;
    }

    /** Arranges operands ahead of an instruction. Where there is no flow, the operand is a literal. */
    Tree arrange(Value[] operands, @Nullable UseInfo[] useInfos, MachineInst insn, int now) {
        while (!stack.isEmpty() && stack.getLast().consumer < now) {
            truncate(stack.size() - 1);
        }
        if (taken.length < operands.length) {
            taken = new Waiting[2 * operands.length];
        }
        Waiting misfit = match(useInfos, operands.length, now);
        while (misfit != null) {
            misfit.consumer = -1;
            misfit = match(useInfos, operands.length, now);
        }
        MachineInst start = insn;
        Waiting lowest = null;
        for (int i = operands.length - 1; i >= 0; i--) {
            UseInfo uses = useInfos[i];
            Waiting waiting = taken[i];
            if (waiting != null) {
                waiting.marker.becomeLoad(waiting.uses.register);
                start = waiting.start;
                lowest = waiting;
            } else {
                MachineInst push = uses == null
                        ? MachineInst.push(((Literal) operands[i]).constant())
                        : MachineInst.load(uses.register);
                Waiting allocation = i == 1 && insn.is(Op.INIT) && uses == useInfos[0] ? taken[0] : null;
                start = allocation == null ? start : allocation.marker.next; // the dup follows its new at once
                start = push.before(Objects.requireNonNull(start));
            }
        }
        if (lowest == null) {
            return new Tree(start, now);
        }
        truncate(lowest.index);
        return new Tree(start, lowest.time);
    }

    /** Finds the operands that wait in order. Returns one that does but has no room under it, if there is any. */
    private @Nullable Waiting match(@Nullable UseInfo[] useInfos, int count, int now) {
        Waiting above = null;
        for (int i = count - 1; i >= 0; i--) {
            Waiting waiting = waitingFor(useInfos[i], now);
            int top = above == null ? stack.size() : above.index;
            if (waiting != null && waiting.index < top && isFirst(useInfos, i) && !isBuried(waiting, top, now)) {
                taken[i] = waiting;
                above = waiting;
            } else if (above == null || fitsUnder(useInfos[i], above)) {
                taken[i] = null;
            } else {
                return above;
            }
        }
        return null;
    }

    private static @Nullable Waiting waitingFor(@Nullable UseInfo uses, int now) {
        Waiting waiting = uses == null ? null : uses.waiting;
        return waiting != null && waiting.consumer == now ? waiting : null;
    }

    private static boolean fitsUnder(@Nullable UseInfo uses, Tree tree) {
        return tree.start != null && (uses == null || uses.made < tree.time);
    }

    private static boolean isFirst(@Nullable UseInfo[] useInfos, int index) {
        for (int i = 0; i < index; i++) {
            if (useInfos[i] == useInfos[index]) {
                return false;
            }
        }
        return true;
    }

    /** Taking a value sends those above it to slots. Does one of them have the better claim? */
    private boolean isBuried(Waiting waiting, int top, int now) {
        for (int i = top - 1; i > waiting.index; i--) {
            Waiting other = stack.get(i);
            if (other.consumer >= now && (waiting.claim < 2 || other.claim == 2)) {
                return true;
            }
        }
        return false;
    }

    private void truncate(int size) {
        for (int i = stack.size() - 1; i >= size; i--) {
            Waiting waiting = stack.remove(i);
            if (waiting.uses.waiting == waiting) {
                waiting.uses.waiting = null;
            }
        }
    }
}
