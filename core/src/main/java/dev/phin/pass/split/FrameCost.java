package dev.phin.pass.split;

import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Param;
import dev.phin.ir.Recursion;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The stack that a recursive function takes. C1 gives each value that outlives a call a slot of its own and reuses none,
 * so its frame grows with the code, while the interpreter's frame of the input held just the locals.
 */
final class FrameCost {
    /**
     * The interpreter's frame has a dozen words besides the locals, and C1's about eight besides its slots. With these
     * many more slots than locals, a function and one helper together take about twice the input's frame.
     */
    private static final int SPARE_SLOTS = 6;

    private final Set<Member> recursiveCalls;
    private final int budget;

    FrameCost(Function function) {
        Recursion recursion =
                Objects.requireNonNullElse(function.origin(), function).recursion();
        recursiveCalls = new HashSet<>(recursion.calls());
        budget = recursion.inputLocals() + SPARE_SLOTS;
    }

    /** The slots that a frame may have which is on the stack once for each level. */
    int budget() {
        return budget;
    }

    boolean isRecursive() {
        return !recursiveCalls.isEmpty();
    }

    boolean recurs(Inst inst) {
        return isRecursive() && inst.op().isCall() && recursiveCalls.contains(inst.payload());
    }

    void noteHelper(Function helper) {
        for (Block block : isRecursive() ? helper.blocks() : List.<Block>of()) {
            if (block.insts().stream().anyMatch(this::recurs)) {
                recursiveCalls.add(helper.owner().memberOf(helper));
            }
        }
    }

    /** By block id: how many of its values are used after a call or beyond their trace, where there may be one. */
    int[] slots(Function function) {
        int[] slots = new int[function.blockLimit()];
        if (!isRecursive()) {
            return slots;
        }
        // By value id: the stretch without a call or a branch in which it is made, or used.
        int[] madeIn = new int[function.valueLimit()];
        int[] usedIn = new int[madeIn.length];
        int stretch = 0;
        for (Block start : function.blocks()) {
            stretch++;
            for (Block block = Traces.previous(start) == null ? start : null;
                    block != null;
                    block = Traces.next(block)) {
                for (Param param : block.params()) {
                    madeIn[param.id()] = stretch;
                }
                for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                    usedIn[inst.id()] = stretch;
                    madeIn[inst.id()] = inst.op().isCall() ? ++stretch : stretch;
                }
            }
        }
        for (Block block : function.blocks()) {
            List<Value> values = new ArrayList<>(block.params());
            values.addAll(block.insts());
            for (Value value : values) {
                boolean spilled = false;
                for (Use use = value.firstUse(); use != null && !spilled; use = use.next()) {
                    Inst user = use.user() instanceof Inst inst
                            ? inst
                            : use.user().block().terminator();
                    spilled = !use.isRelease() && usedIn[user.id()] != madeIn[value.id()];
                }
                slots[block.id()] += spilled ? 1 : 0;
            }
        }
        return slots;
    }
}
