package dev.phin.verify;

import dev.phin.bytecode.Insns;
import dev.phin.bytecode.UnsupportedException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * Pushes states through a method until they settle. It sweeps the changed blocks in the order of the code, as HotSpot's
 * own analyses do, so it meets the same states on the way as they would.
 */
abstract class Dataflow {
    /** The states take memory in proportion to blocks times locals. Real methods stay far below this many slots. */
    private static final long BASE_BUDGET = 4_000_000;

    private static final long BUDGET_PER_INSTRUCTION = 200;

    final Code code;
    /** The state on entry to each jump target and handler that has been reached. */
    final @Nullable State[] entries;
    /** The instructions that are jumped to or that start a handler. */
    final BitSet targets = new BitSet();

    final BitSet reached = new BitSet();
    private final BitSet changed = new BitSet();
    private int @Nullable [] handlersDone;
    private long budget;

    Dataflow(Code code) {
        this.code = code;
        entries = new State[code.count];
        budget = BASE_BUDGET + BUDGET_PER_INSTRUCTION * code.count;
        for (int i = 0; i < code.count; i++) {
            for (int target : code.targets(code.insns[i])) {
                targets.set(target);
            }
        }
        for (int handler : code.handlers) {
            targets.set(handler);
        }
    }

    /** Applies one instruction to the state, and follows its exception edges. */
    abstract void step(int at, AbstractInsnNode instruction);

    /** The type of a slot that held {@code known} and now also receives {@code arriving}. Stack slots start above all locals. */
    abstract Object merge(Object known, Object arriving, int slot);

    /** What a block keeps of a local. */
    Object admit(int block, int slot, Object type) {
        return type;
    }

    /** Runs from the entry, using {@code state} as the working state. */
    final void solve(State state) {
        flow(0, state, state.stack, 0, state.beforeSuper);
        for (int block = 0; block >= 0; ) {
            changed.clear(block);
            runBlock(block, state);
            int next = changed.nextSetBit(block + 1);
            block = next >= 0 ? next : changed.nextSetBit(0);
        }
        code.current = -1;
    }

    final void runBlock(int block, State state) {
        State entry = entries[block];
        if (entry == null) {
            return;
        }
        state.assign(entry);
        handlersDone = null;
        for (int at = block; ; ) {
            code.current = at;
            reached.set(at);
            AbstractInsnNode instruction = code.insns[at];
            step(at, instruction);
            for (int target : code.targets(instruction)) {
                flow(target, state, state.stack, state.depth, state.beforeSuper);
            }
            if (!Insns.fallsThrough(instruction.getOpcode())) {
                return;
            }
            code.require(++at < code.count, "execution falls off the end of the code");
            if (targets.get(at)) {
                flow(at, state, state.stack, state.depth, state.beforeSuper);
                return;
            }
        }
    }

    /** The step of an analysis of types, for which every covered instruction reaches the handler. */
    final void stepTypes(Machine machine, int at, AbstractInsnNode instruction) {
        boolean beforeSuper = machine.state.beforeSuper;
        flowToHandlers(machine, at, beforeSuper);
        machine.execute(instruction);
        if (instruction.getOpcode() == Opcodes.INVOKESPECIAL) {
            flowToHandlers(machine, at, beforeSuper);
        }
    }

    private void flowToHandlers(Machine machine, int at, boolean beforeSuper) {
        int[] covering = code.covering(at);
        if (!Arrays.equals(covering, handlersDone) || machine.localsChanged) {
            handlersDone = covering;
            machine.localsChanged = false;
            for (int entry : covering) {
                machine.deepest = Math.max(machine.deepest, 1);
                flow(code.handlers[entry], machine.state, new Object[] {code.caught(entry)}, 1, beforeSuper);
            }
        }
    }

    final void flow(int block, State from, Object[] stack, int depth, boolean beforeSuper) {
        State entry = entries[block];
        if (entry == null) {
            Object[] locals = admitted(block, from.locals);
            budget -= locals.length + depth;
            if (budget < 0) {
                throw new UnsupportedException("it has too many blocks and locals to follow");
            }
            entries[block] = new State(locals, Arrays.copyOf(stack, depth), depth, beforeSuper);
            changed.set(block);
            return;
        }
        code.require(entry.depth == depth, "paths meet with stacks of different depths");
        boolean differs = beforeSuper && !entry.beforeSuper;
        entry.beforeSuper |= beforeSuper;
        differs |= mergeAll(entry.locals, from.locals, 0);
        differs |= mergeAll(entry.stack, stack, code.method.maxLocals + 1);
        if (differs) {
            changed.set(block);
        }
    }

    /** Leaves off the tops at the end, which are most of the slots of a large method. */
    private Object[] admitted(int block, Object[] locals) {
        int count = locals.length;
        while (count > 0 && admit(block, count - 1, locals[count - 1]) == Types.TOP) {
            count--;
        }
        Object[] kept = new Object[count];
        for (int i = 0; i < count; i++) {
            kept[i] = admit(block, i, locals[i]);
        }
        return kept;
    }

    private boolean mergeAll(Object[] known, Object[] arriving, int firstSlot) {
        boolean differs = false;
        for (int i = 0; i < known.length; i++) {
            Object type = i < arriving.length ? arriving[i] : Types.TOP;
            if (known[i] != Types.TOP && !known[i].equals(type)) {
                Object merged = merge(known[i], type, firstSlot + i);
                differs |= !merged.equals(known[i]);
                known[i] = merged;
            }
        }
        return differs;
    }
}
