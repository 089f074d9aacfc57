package dev.phin.pass.arrayinit;

import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Prices;
import dev.phin.transform.Cfg;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Shortens array initializers: drops stores of zero into elements that are zero still, and in static initializers turns
 * long runs of constants into a {@link PackedTable}.
 */
public final class ArrayInit implements Pass {
    @Override
    public String name() {
        return "array-init";
    }

    @Override
    public String description() {
        return "drops stores of zero into new arrays, and packs static tables into strings";
    }

    @Override
    public void run(Function function, Context context) {
        int before = context.changeCount(function);
        for (Block block : function.blocks()) {
            if (Traces.previous(block) == null) {
                dropZeros(block, context);
            }
        }
        if (context.changeCount(function) > before) {
            Cfg.removeUnreachable(function);
        }
        // Unpacking is slower than plain stores once compiled, and the JDK's own classes may start before String.
        ClassUnit owner = function.owner();
        if (function.isClassInitializer()
                && !function.hasMonitors()
                && !owner.name().startsWith("java/")) {
            packTables(function, context);
        }
    }

    private static void packTables(Function function, Context context) {
        List<Inst> arrays = new ArrayList<>();
        int uninitialized = 0;
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (PackedTable.isLikeUnpacking(inst)) {
                    return; // a call that the input makes would then show up on lines that never made it
                }
                uninitialized += inst.op() == Op.NEW ? 1 : inst.op() == Op.INIT ? -1 : 0;
                // Some verifiers refuse a loop while an object awaits its constructor.
                if (uninitialized == 0 && hasConstantLength(inst)) {
                    arrays.add(inst);
                }
            }
        }
        // Backward, so that each split moves few instructions.
        for (int i = arrays.size() - 1; i >= 0; i--) {
            int gain = PackedTable.pack(arrays.get(i));
            if (gain > 0) {
                context.changed(function, gain);
            }
        }
    }

    private static boolean hasConstantLength(Inst inst) {
        return inst.op() == Op.NEW_ARRAY && inst.operandCount() == 1 && inst.operand(0) instanceof Literal;
    }

    private static void dropZeros(Block start, Context context) {
        // For each new array that only constant indexes have touched: the elements that were written.
        Map<Value, Set<Integer>> fresh = null;
        for (Inst inst = Traces.first(start), next; inst != null; inst = next) {
            next = Traces.next(inst);
            if (hasConstantLength(inst)) {
                fresh = fresh == null ? new IdentityHashMap<>() : fresh;
                fresh.put(inst, new HashSet<>());
            } else if (fresh != null) {
                Set<Integer> written = inst.op() == Op.ARRAY_STORE ? fresh.get(inst.operand(0)) : null;
                int index = written == null ? -1 : indexInBounds(inst);
                for (int i = index < 0 ? 0 : 1; i < inst.operandCount(); i++) {
                    fresh.remove(inst.operand(i));
                }
                if (written != null && index >= 0) {
                    if (inst.operand(2) instanceof Literal value && value.isZero() && !written.contains(index)) {
                        context.changed(start.function(), Prices.withOperands(inst));
                        inst.remove();
                    } else {
                        written.add(index);
                    }
                }
            }
        }
    }

    /** For a store into a new array of constant length: its index if that is constant and valid, or else -1. */
    static int indexInBounds(Inst store) {
        int length = ((Literal) ((Inst) store.operand(0)).operand(0)).asInt();
        return store.operand(1) instanceof Literal index && index.asInt() >= 0 && index.asInt() < length
                ? index.asInt()
                : -1;
    }
}
