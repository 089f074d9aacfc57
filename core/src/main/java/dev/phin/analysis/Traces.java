package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A trace is a chain of blocks, each the only predecessor of the next and joined to it by a {@code goto}. Under a
 * handler every throwing instruction ends a block, so a trace is what straight-line code looks like there.
 */
public final class Traces {
    private Traces() {}

    /** The block that continues this one's trace, if any. */
    public static @Nullable Block next(Block block) {
        if (block.terminator().op() != Op.GOTO) {
            return null;
        }
        Block target = block.edge(0).target();
        return continues(target) && target != block ? target : null;
    }

    /** The block whose trace this one continues, if any. */
    public static @Nullable Block previous(Block block) {
        return continues(block) ? block.predecessors().getFirst().source() : null;
    }

    /** The first instruction of the trace from this block on: at the least its final terminator. */
    public static Inst first(Block block) {
        return skipJoints(Objects.requireNonNull(block.first()));
    }

    /** The next instruction of the trace, passing over the jumps that join its blocks; null after its terminator. */
    public static @Nullable Inst next(Inst inst) {
        Inst next = inst.next();
        return next == null ? null : skipJoints(next);
    }

    /** The instruction before this one in its trace, passing over the jumps that join its blocks. */
    public static @Nullable Inst previous(Inst inst) {
        Inst at = inst;
        while (at.previous() == null) {
            Block block = previous(at.block());
            if (block == null) {
                return null;
            }
            at = block.terminator();
        }
        return at.previous();
    }

    private static boolean continues(Block block) {
        return block.predecessors().size() == 1
                && block.params().isEmpty()
                && !block.isLanding()
                && block.predecessors().getFirst().source().terminator().op() == Op.GOTO;
    }

    private static Inst skipJoints(Inst inst) {
        Inst at = inst;
        while (at.op() == Op.GOTO) {
            Block block = next(at.block());
            if (block == null) {
                break;
            }
            at = Objects.requireNonNull(block.first());
        }
        return at;
    }
}
