package dev.phin.transform.extract;

import dev.phin.analysis.Locks;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.transform.Cfg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Gives a handler to each access of a demoted variable that is left under a lock. None can fail, but HotSpot compiles a
 * method only if whatever could trap under a lock has a handler that unlocks.
 */
public final class LockCover {
    private final Function function;
    private final Map<Locks.Held, Block> landings = new HashMap<>();

    private LockCover(Function function) {
        this.function = function;
    }

    /** The same for what a user's pass has added. */
    public static void coverAll(Function function) {
        cover(function, inst -> inst.op() != Op.MONITOR_EXIT && !inst.op().isTerminator() && Effects.mayThrow(inst));
    }

    static void cover(Function function, SpillArrays spillArrays) {
        cover(function, spillArrays::isPlumbing);
    }

    private static void cover(Function function, Predicate<Inst> needsCover) {
        if (!function.hasMonitors()) {
            return;
        }
        Locks locks = new Locks(function);
        Map<Inst, Locks.Held> bare = new LinkedHashMap<>();
        for (Block block : function.blocks()) {
            Locks.Held held = locks.held(block);
            for (Inst inst = block.first(); inst != null && locks.areStructured(); inst = inst.next()) {
                if (held.depth() > 0 && inst != block.thrower() && needsCover.test(inst)) {
                    bare.put(inst, held);
                }
                held = locks.after(inst, held);
            }
        }
        LockCover cover = new LockCover(function);
        for (Inst access : List.copyOf(bare.keySet()).reversed()) {
            Locks.Held held = Objects.requireNonNull(bare.get(access));
            catchAll(access, cover.landings.computeIfAbsent(held, cover::landing));
        }
    }

    private Block landing(Locks.Held held) {
        coverLocking(held.enter());
        List<Inst> enters = new ArrayList<>();
        for (Locks.Held lock = held; lock.depth() > 0; lock = lock.outer()) {
            enters.add(lock.enter());
        }
        return unlocking(enters);
    }

    /**
     * The interpreter reports a stack overflow in locking at the next instruction, and that must reach the handlers
     * around the lock. So an idle cast comes first, whose handler leads to them.
     */
    private void coverLocking(Inst enter) {
        Block block = enter.block();
        if (enter != block.thrower()) {
            return;
        }
        Inst idle = new Inst(Op.CHECK_CAST, Type.OBJECT, new Constant.ClassName(Type.OBJECT.name()), enter.operand(0));
        idle.atLine(enter.line()).moveBefore(Cfg.splitEdge(block.edge(0)).terminator());
        Block landing = unlocking(List.of(enter));
        landing.copyCatches(block);
        catchAll(idle, landing);
    }

    private Block unlocking(List<Inst> enters) {
        Block landing = function.addBlock();
        int line = enters.getFirst().line();
        Inst caught = landing.append(new Inst(Op.CAUGHT, Type.THROWABLE, null).atLine(line));
        for (Inst enter : enters) {
            landing.append(new Inst(Op.MONITOR_EXIT, Type.VOID, null, enter.operand(0)).atLine(line));
        }
        landing.append(new Inst(Op.THROW, Type.VOID, null, caught).atLine(line));
        return landing;
    }

    private static void catchAll(Inst inst, Block landing) {
        inst.block().splitBefore(Objects.requireNonNull(inst.next()));
        inst.block().addCatch(null, landing);
    }
}
