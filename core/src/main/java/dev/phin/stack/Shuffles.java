package dev.phin.stack;

import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces loads by duplicates, and then drops the stores that no load needs. */
final class Shuffles {
    private static final int WINDOW = 24;

    private final Method method;

    /** What each word on the stack is known to be: a local, a constant or null. */
    private final List<@Nullable Object> stack = new ArrayList<>();

    private Shuffles(Method method) {
        this.method = method;
    }

    static void simplify(Method method) {
        new Shuffles(method).duplicateTops();
        for (Local local : method.locals) {
            Step store = local.store;
            if (store != null && local.loads == 2 && store.following().loads(local)) {
                duplicateForNextLoad(store.following());
            }
        }
        for (Chunk chunk : method.chunks) {
            dropStores(chunk);
        }
    }

    private void duplicateTops() {
        @Nullable Object[][] entries = new Object[method.chunks.size()][];
        for (Chunk chunk : method.chunks) {
            stack.clear();
            if (chunk.isLanding) {
                stack.add(null);
            } else if (entries[chunk.index] != null) {
                Collections.addAll(stack, entries[chunk.index]);
            }
            int received = 0;
            for (Param param : chunk.stackParams) {
                received += param.type().size();
            }
            replaceTop(received, received, null);
            for (Step step = chunk.first(); step != chunk.head; step = step.next) {
                step = step.isPush() && !stack.isEmpty() ? duplicateIfOnTop(step) : step;
                simulate(step);
            }
            for (int i = 0; i < chunk.exit.links.length && !stack.isEmpty() && chunk.exit.kind != Step.Kind.INST; i++) {
                entries[chunk.exit.links[i].to.index] =
                        method.staysReadable() ? new Object[stack.size()] : stack.toArray();
            }
        }
    }

    /** Returns the step that stands in its place. */
    private Step duplicateIfOnTop(Step push) {
        int size = stack.size();
        Step second = push.next;
        if (size >= 2
                && push.pushes == 1
                && second.isPush()
                && second.pushes == 1
                && key(push).equals(stack.get(size - 2))
                && key(second).equals(stack.get(size - 1))
                && takesBoth(second.next)) {
            second.remove();
            return replace(push, Step.dup(2, 0));
        }
        boolean gains = push.kind == Step.Kind.LOAD ? !startsIncrement(push) : push.size() > 1;
        return gains && key(push).equals(stack.get(size - 1)) ? replace(push, Step.dup(push.pushes, 0)) : push;
    }

    /** Byte Buddy takes the two copies for one long, and fails if a later duplicate goes between them. */
    private boolean takesBoth(Step next) {
        return method.forSize ? !startsIncrement(next.previous) : next.pops >= 2 && next.kind != Step.Kind.DUP;
    }

    private static boolean startsIncrement(Step load) {
        Step sum = load.next.next;
        return load.kind == Step.Kind.LOAD
                && load.type.kind() == Type.Kind.INT
                && load.next.kind == Step.Kind.PUSH
                && (sum.is(Op.ADD) || sum.is(Op.SUB))
                && sum.inst().variable() != null
                && sum.inst().variable() == load.local().variable;
    }

    private static Object key(Step push) {
        return push.kind == Step.Kind.LOAD ? push.local() : push.constant();
    }

    private void simulate(Step step) {
        int size = stack.size();
        if (step.kind == Step.Kind.DUP) {
            for (int i = 0; i < step.words(); i++) {
                stack.add(size - step.pops, stack.get(size - 1));
            }
        } else if (step.kind == Step.Kind.SWAP) {
            Collections.swap(stack, size - 1, size - 2);
        } else {
            replaceTop(step.pops, step.pushes, step.isPush() ? key(step) : null);
        }
    }

    private void replaceTop(int pops, int pushes, @Nullable Object key) {
        for (int i = 0; i < pops; i++) {
            stack.removeLast();
        }
        for (int i = 0; i < pushes; i++) {
            stack.add(key);
        }
    }

    private static void duplicateForNextLoad(Step first) {
        Step step = first.next;
        for (int i = 0; i < WINDOW && step.kind != Step.Kind.START; i++, step = step.next) {
            if (step.loads(first.local)) {
                duplicateEarlierLoad(step);
                return;
            }
        }
    }

    /**
     * Koopman's scheduling: replaces a load by a duplicate of the previous load of the same local, tucked under what
     * the steps between them work on. Returns whether the stack allowed it.
     */
    static boolean duplicateEarlierLoad(Step load) {
        int above = 0;
        Step step = load.previous;
        for (int i = 0; i < WINDOW && step.kind != Step.Kind.START && step.pushes <= above; i++) {
            if (step.loads(load.local) && above - step.pushes <= 2) {
                Step.dup(step.pushes, above - step.pushes).before(step.next);
                load.remove();
                return true;
            }
            if (step.local == load.local && step.kind != Step.Kind.LOAD) {
                return false;
            }
            above += step.pops - step.pushes;
            step = step.previous;
        }
        return false;
    }

    /** Drops each store whose only load follows it, and pops what is never loaded. */
    static void dropStores(Chunk chunk) {
        for (Step step = chunk.exit; step != chunk.head; step = step.previous) {
            Local local = step.local;
            if (step.kind != Step.Kind.STORE || local == null || local.store != step) {
                continue;
            }
            if (local.loads == 1 && step.following().loads(local)) {
                step.following().remove();
                step.remove();
                local.store = null;
            } else if (local.loads == 0) {
                step = replace(step, Step.pop(step.pops));
                local.store = null;
            }
        }
    }

    static Step replace(Step old, Step step) {
        step.before(old);
        old.remove();
        return step;
    }
}
