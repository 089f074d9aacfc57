package dev.phin.transform.extract;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Liveness;
import dev.phin.analysis.Locks;
import dev.phin.analysis.Receiver;
import dev.phin.ir.Block;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says which regions of a function could be extracted. Like any analysis, it holds until the function changes. */
public final class Survey {
    /** What extracting a region would take. */
    public record Verdict(@Nullable Obstacle obstacle, boolean needsCarrier) {}

    final Function function;
    final TypeLegalizer legalizer;
    final SpillArrays spillArrays;
    final Dominators dominators;
    final Liveness liveness;
    final Locks locks;
    final Receiver receiver;
    final boolean hasHandlers;
    private final ExtractionLegality legality;
    private final Map<Value, List<Block>> releases = new HashMap<>();

    Survey(Function function, ExtractionLegality legality, TypeLegalizer legalizer, SpillArrays spillArrays) {
        this.function = function;
        this.legality = legality;
        this.legalizer = legalizer;
        this.spillArrays = spillArrays;
        dominators = new Dominators(function);
        liveness = new Liveness(function);
        locks = new Locks(function);
        receiver = new Receiver(function, dominators);
        boolean anyHandler = false;
        for (Block block : function.blocks()) {
            anyHandler |= block.isLanding();
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (inst.op() == Op.RELEASE) {
                    releases.computeIfAbsent(inst.operand(0), _ -> new ArrayList<>(1))
                            .add(block);
                }
            }
        }
        hasHandlers = anyHandler;
    }

    public Dominators dominators() {
        return dominators;
    }

    public Liveness liveness() {
        return liveness;
    }

    public Locks locks() {
        return locks;
    }

    /** Judges any set of blocks. */
    public Verdict judge(List<Block> region) {
        Boundary boundary = new Boundary(region, this);
        Obstacle obstacle = boundary.obstacle;
        if (obstacle != null) {
            return new Verdict(obstacle, false);
        }
        CallingConvention convention = new CallingConvention(boundary, this);
        return new Verdict(convention.obstacle, !convention.cells.isEmpty());
    }

    /** Why no region may hold the block, or null. */
    public @Nullable Obstacle pinning(Block block) {
        if (block.isEntry()) {
            return Obstacle.ENTRY;
        }
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            if (inst.op() == Op.NEW_ARRAY && spillArrays.isSpillArray(inst)) {
                return Obstacle.ENTRY;
            }
            boolean locking = inst.op() == Op.MONITOR_ENTER || inst.op() == Op.MONITOR_EXIT;
            Obstacle obstacle = locking && !locks.areStructured() ? Obstacle.LOCKS : legality.of(inst);
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    /** Why the value can neither enter nor leave a helper, or null. */
    public @Nullable Obstacle confining(Value value) {
        return legalizer.canPass(value)
                ? null
                : value.type().isUninitialized() ? Obstacle.UNINITIALIZED : Obstacle.TYPE;
    }

    /** The blocks that let go of a value. */
    List<Block> releasing(Value value) {
        return releases.getOrDefault(value, List.of());
    }

    /** Can it throw anything that the input could? The code that passes values around a call cannot. */
    public boolean mayThrow(Inst inst) {
        return Effects.mayThrow(inst) && !spillArrays.isPlumbing(inst);
    }
}
