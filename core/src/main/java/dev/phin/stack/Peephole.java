package dev.phin.stack;

import dev.phin.ir.Constant;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.List;

/** Shortens code in the ways that depend on slots. */
final class Peephole {
    private Peephole() {}

    static void shorten(Method method) {
        for (Chunk chunk : method.chunks) {
            Shuffles.dropStores(chunk);
            for (Step step = chunk.first(); step != chunk.head; step = step.next) {
                if (isIncrement(step) && step.slot == step.next.next.next.slot) {
                    step = increment(step);
                }
            }
            for (Step step = chunk.first(); step != chunk.head && method.slots > 4; step = step.next) {
                if (step.kind == Step.Kind.LOAD && step.size() > 1 && !Shuffles.duplicateEarlierLoad(step)) {
                    duplicateStored(step);
                }
            }
            if (method.mayLeaveStackAt(chunk.exit)) {
                dropLastPops(chunk);
            }
        }
        for (Chunk chunk : method.chunks) {
            forgetDropped(chunk.liveIn);
        }
    }

    /** A local whose moves were made early may have lost its store, so no frame can have it. */
    private static void forgetDropped(List<Local> live) {
        for (int i = live.size() - 1; i >= 0; i--) {
            Local local = live.get(i);
            if (local.store == null && !local.isPhi() && !local.isParameter) {
                live.remove(i);
            }
        }
    }

    /** Does a step start: load an int, push a small constant, add or subtract, store? */
    static boolean isIncrement(Step load) {
        Step sum = load.next.next;
        return load.kind == Step.Kind.LOAD
                && load.type.kind() == Type.Kind.INT
                && load.next.constant instanceof Constant.Numeric amount
                && (sum.is(Op.ADD) || sum.is(Op.SUB))
                && Math.abs(amount.bits()) <= Short.MAX_VALUE
                && sum.next.kind == Step.Kind.STORE;
    }

    private static Step increment(Step load) {
        Step push = load.next;
        Step sum = push.next;
        Step store = sum.next;
        Step increment = new Step(Step.Kind.INCREMENT, 0, 0).of(store.local());
        int amount = ((Constant.Numeric) push.constant()).asInt();
        increment.amount = sum.is(Op.ADD) ? amount : -amount;
        increment.line = sum.line;
        load.remove();
        push.remove();
        sum.remove();
        return Shuffles.replace(store, increment);
    }

    private static void duplicateStored(Step load) {
        Step store = load.previous;
        while (store.boundsLife()) {
            store = store.previous;
        }
        if (store.kind == Step.Kind.STORE && store.local == load.local) {
            Step.dup(load.pushes, 0).before(store);
            load.remove();
        }
    }

    /** What is left on the stack when the method ends need not be popped, unless it is an object that a call outlives. */
    private static void dropLastPops(Chunk chunk) {
        int needed = 0;
        boolean callFollows = false;
        for (Step step = chunk.exit; step != chunk.head && step.pushes <= needed; step = step.previous) {
            Step maker = step.previous;
            boolean isHarmless = !callFollows || maker.type.isPrimitive() || (maker == chunk.head && chunk.isLanding);
            if (step.kind == Step.Kind.POP && needed == 0 && isHarmless) {
                step.remove();
                needed = step.pops;
            } else {
                needed += step.pops - step.pushes;
                callFollows |= step.kind == Step.Kind.INST && step.inst().op().isCall();
            }
        }
    }
}
