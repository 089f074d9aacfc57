package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that are still needed at the start of each block, apart from its own parameters. A release needs nothing.
 * Each value is followed back from its uses, so time and memory are those of the answer.
 */
public final class Liveness {
    private final List<List<Value>> liveIn;

    public Liveness(Function function) {
        liveIn = new ArrayList<>(Collections.nCopies(function.blockLimit(), List.of()));
        @Nullable Value[] values = new Value[function.valueLimit()];
        for (Block block : function.blocks()) {
            for (Param param : block.params()) {
                values[param.id()] = param;
            }
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                values[inst.id()] = inst;
            }
        }
        List<Block> work = new ArrayList<>();
        for (Value value : values) {
            if (value != null) {
                follow(value, work);
            }
        }
    }

    /** In the order of their ids. */
    public List<Value> liveIn(Block block) {
        return liveIn.get(block.id());
    }

    public boolean isLiveIn(Value value, Block block) {
        List<Value> live = liveIn(block);
        for (int low = 0, high = live.size() - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            if (live.get(middle) == value) {
                return true;
            } else if (live.get(middle).id() < value.id()) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return false;
    }

    private void follow(Value value, List<Block> work) {
        for (Use use = value.firstUse(); use != null; use = use.next()) {
            if (!use.isRelease()) {
                mark(value, use.user().block(), work);
            }
        }
        while (!work.isEmpty()) {
            for (Edge edge : work.remove(work.size() - 1).predecessors()) {
                mark(value, edge.source(), work);
            }
        }
    }

    private void mark(Value value, Block block, List<Block> work) {
        List<Value> live = liveIn(block);
        if (block == value.block() || (!live.isEmpty() && live.get(live.size() - 1) == value)) {
            return;
        }
        if (live.isEmpty()) {
            live = new ArrayList<>();
            liveIn.set(block.id(), live);
        }
        live.add(value);
        work.add(block);
    }
}
