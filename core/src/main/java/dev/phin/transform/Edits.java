package dev.phin.transform;

import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Edits of single instructions that keep each one's catch edges with it. */
public final class Edits {
    private Edits() {}

    /** Makes an instruction that cannot throw, on the line of another and just ahead of it. */
    public static Inst insert(Inst before, Op op, Type type, Value... operands) {
        Inst inst = new Inst(op, type, null, operands).atLine(before.line());
        inst.moveBefore(before);
        return inst;
    }

    /** Puts an instruction ahead of another, from wherever it is, under the given catch edges. */
    public static void insertUnder(List<Edge> catches, Inst inst, Inst before) {
        Block block = before.block();
        if (catches.isEmpty() && (before.op() != Op.GOTO || block.catches().isEmpty())) {
            inst.moveBefore(before);
            return;
        }
        List<Edge> copied = List.copyOf(catches);
        Block tail = block.splitBefore(before);
        if (!block.catches().isEmpty()) {
            block = tail;
            block.splitBefore(before);
        }
        inst.moveBefore(block.terminator());
        for (Edge edge : copied) {
            block.addCatch(edge.catchType(), edge.target(), edge.arguments()).setAnnotations(edge.annotations());
        }
    }

    /** Moves an instruction ahead of another, along with its catch edges. */
    public static void move(Inst inst, Inst before) {
        Block from = inst.block();
        boolean hasCatches = from.thrower() == inst;
        insertUnder(catchesOf(inst), inst, before);
        if (hasCatches) {
            from.removeCatches();
        }
    }

    /** Gives the place, the line, the catch edges, the name and the uses of an instruction to a new one. */
    public static Inst replace(Inst old, Inst replacement) {
        replacement.atLine(old.line()).moveBefore(Objects.requireNonNull(old.next()));
        replacement.nameLike(old);
        old.replaceWith(replacement);
        return replacement;
    }

    /** The catch edges that belong to an instruction. */
    public static List<Edge> catchesOf(Inst inst) {
        return inst.block().thrower() == inst ? inst.block().catches() : List.of();
    }

    /** Deletes a value if it is an unused instruction with no effect, and then in turn its operands. */
    public static void removeIfDead(Value value) {
        List<Value> work = new ArrayList<>();
        work.add(value);
        while (!work.isEmpty()) {
            if (work.removeLast() instanceof Inst inst
                    && inst.isPlaced()
                    && !inst.isUsed()
                    && inst.block().thrower() != inst
                    && Effects.isRemovable(Effects.of(inst))) {
                Collections.addAll(work, inst.operands());
                inst.remove();
            }
        }
    }

    /** Would throwing from either instruction lead to the same handlers, whatever the arguments? */
    public static boolean haveSameHandlers(Inst a, Inst b) {
        List<Edge> first = catchesOf(a);
        List<Edge> second = catchesOf(b);
        if (first.size() != second.size()) {
            return false;
        }
        for (int i = 0; i < first.size(); i++) {
            Edge one = first.get(i);
            Edge other = second.get(i);
            if (one.target() != other.target() || !Objects.equals(one.catchType(), other.catchType())) {
                return false;
            }
        }
        return true;
    }

    /**
     * Could one instruction stand for both, given the same operands? If lines matter, they must have
     * the same one: a debugger or a coverage tool would show a line that did not run.
     */
    public static boolean areMergeable(Inst a, Inst b, boolean linesMatter) {
        return a.op() == b.op()
                && a.op() != Op.INVOKE_DYNAMIC
                && a.op() != Op.MONITOR_ENTER
                && a.op() != Op.CAUGHT
                && a.operandCount() == b.operandCount()
                && a.annotations() == null
                && b.annotations() == null
                && a.type().equals(b.type())
                && !(a.payload() instanceof Constant.Dynamic)
                && Objects.equals(a.payload(), b.payload())
                && haveSameHandlers(a, b)
                && (a.op() != Op.MONITOR_EXIT || !isLockedTwice(a.operand(0)))
                && (!linesMatter || a.line() == b.line() || !showsLine(a));
    }

    /** Does it become code that is listed under its line? */
    public static boolean showsLine(Inst inst) {
        return inst.op() != Op.GOTO && !inst.op().isMarker();
    }

    /** HotSpot tells locks apart by the instruction that took them, so one exit cannot serve two of those. */
    private static boolean isLockedTwice(Value value) {
        int count = 0;
        for (Use use = value.firstUse(); use != null && count < 2; use = use.next()) {
            count += use.user() instanceof Inst user && user.op() == Op.MONITOR_ENTER ? 1 : 0;
        }
        return count > 1;
    }

    /** Is it locked or unlocked? HotSpot pairs locks by following copies, so such a value stays as it is. */
    public static boolean feedsMonitor(Value value) {
        if (value instanceof Literal || !value.block().function().hasMonitors()) {
            return false;
        }
        for (Use use = value.firstUse(); use != null; use = use.next()) {
            boolean feeds = use.user() instanceof Inst user
                    ? user.op() == Op.MONITOR_ENTER || user.op() == Op.MONITOR_EXIT
                    : value.type().isReference();
            if (feeds) {
                return true;
            }
        }
        return false;
    }
}
