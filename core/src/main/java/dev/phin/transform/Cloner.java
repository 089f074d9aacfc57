package dev.phin.transform;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Copies instructions onto other operands, folding those that become constant instead of copying them. */
public final class Cloner {
    private final IdentityHashMap<Value, Value> copies = new IdentityHashMap<>(8);

    /** May a second instruction stand beside this one? Not a call site, a lock, or a part of making an object. */
    public static boolean canCopy(Inst inst) {
        Op op = inst.op();
        return op != Op.INVOKE_DYNAMIC
                && op != Op.NEW
                && op != Op.INIT
                && op != Op.MONITOR_ENTER
                && op != Op.MONITOR_EXIT
                && op != Op.CAUGHT
                && inst.annotations() == null;
    }

    public void map(Value original, Value copy) {
        copies.put(original, copy);
    }

    /** Maps a block's parameters to arguments, which are taken as they are. */
    public void enter(Block block, Value[] arguments) {
        for (Param param : block.params()) {
            map(param, arguments[param.index()]);
        }
    }

    /** What stands for a value: its copy, or itself if it has none. */
    public Value get(Value original) {
        return copies.getOrDefault(original, original);
    }

    public Value[] get(Value[] originals) {
        Value[] values = new Value[originals.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = get(originals[i]);
        }
        return values;
    }

    /** Maps the instruction to a literal, if its operands make it one. */
    public boolean fold(Inst inst) {
        int count = inst.operandCount();
        Literal result = count == 0 ? null : Folder.fold(inst, get(inst.operand(0)), get(inst.operand(count - 1)));
        if (result != null) {
            map(inst, result);
        }
        return result != null;
    }

    /** Appends a copy of the instruction to a block and returns it, or returns null if there was no need for one. */
    public @Nullable Inst copy(Inst inst, Block into) {
        if (fold(inst)
                || (inst.op() == Op.RELEASE && get(inst.operand(0)) instanceof Literal && !inst.releasesSlot())) {
            return null;
        }
        Inst copy = into.append(inst.copy(get(inst.operands())));
        map(inst, copy);
        return copy;
    }

    /** The edge that the block's terminator is bound to take, or null. */
    public @Nullable Edge edgeTaken(Block block) {
        Inst branch = block.terminator();
        if (branch.op() != Op.IF && branch.op() != Op.SWITCH) {
            return branch.op() == Op.GOTO ? block.edge(0) : null;
        }
        int index = Folder.edgeTaken(branch, get(branch.operand(0)), get(branch.operand(branch.operandCount() - 1)));
        return index == Folder.UNDECIDED ? null : block.edge(index);
    }
}
