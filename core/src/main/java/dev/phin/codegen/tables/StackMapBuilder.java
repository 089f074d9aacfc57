package dev.phin.codegen.tables;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.StackMapFrame;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows the types of the slots and the stack through finished code as the verifier will, and declares a frame at
 * each target. The exception table comes out of the same walk, since a handler's frame must fit all that it covers.
 */
public final class StackMapBuilder {
    private static final int MAX_RETRIES = 2;

    private final MachineFunction function;
    private final List<MachineInst> insns;
    private final @Nullable FrameConstraints[] targets;
    private final @Nullable Object[] slots;
    private final List<@Nullable Object> stack = new ArrayList<>();
    private HandlerTable handlers;
    private int maxStack;

    private StackMapBuilder(MachineFunction function, List<MachineInst> insns) {
        this.function = function;
        this.insns = insns;
        targets = new FrameConstraints[insns.size()];
        slots = new Object[function.slots];
        handlers = new HandlerTable(this);
    }

    public static StackMapBuilder declare(MachineFunction function, List<MachineInst> insns) {
        StackMapBuilder frames = new StackMapBuilder(function, insns);
        // A loop's frame is chosen before its back edges are seen. If one refutes it, the walk is repeated.
        for (int retries = 0; !frames.walk(); retries++) {
            frames.handlers = new HandlerTable(frames);
            for (FrameConstraints constraints : frames.targets) {
                if (constraints != null) {
                    constraints.reset(retries >= MAX_RETRIES);
                }
            }
        }
        return frames;
    }

    public int maxStack() {
        return maxStack;
    }

    public List<HandlerTable.Entry> handlers() {
        return handlers.entries();
    }

    FrameConstraints constraintsOf(MachineBlock block) {
        FrameConstraints constraints = targets[block.index];
        if (constraints == null) {
            constraints = new FrameConstraints(function, block);
            targets[block.index] = constraints;
        }
        return constraints;
    }

    private boolean walk() {
        Arrays.fill(slots, null);
        stack.clear();
        List<Object> previous = new ArrayList<>();
        for (VirtualRegister parameter : function.parameters()) {
            slots[parameter.slot()] = parameter.type;
            previous.add(parameter.type);
        }
        boolean fallsIn = true;
        for (MachineInst insn : insns) {
            MachineBlock block = insn.block;
            if (block != null && block.isTarget) {
                if (fallsIn) {
                    constraintsOf(block).arrive(slots, stack);
                }
                insn.frame = enter(block, previous);
                previous = insn.frame.locals();
            }
            handlers.visit(insn, slots);
            execute(insn);
            maxStack = Math.max(maxStack, stack.size());
            for (int i = 0; i < insn.edges.length && insn.kind != MachineInst.Kind.INST; i++) {
                constraintsOf(insn.edges[i].to).arrive(slots, stack);
            }
            fallsIn = insn.fallsThrough();
        }
        handlers.closeAll();
        for (int i = 0; i < targets.length && function.blocks.size() > 1; i++) {
            FrameConstraints constraints = targets[i];
            if (constraints != null && constraints.isRefuted()) {
                return false;
            }
        }
        return true;
    }

    private StackMapFrame enter(MachineBlock block, List<Object> previous) {
        StackMapFrame frame = constraintsOf(block).declare(previous, nextSite(block));
        int slot = 0;
        for (Object item : frame.locals()) {
            set(slot++, item.equals(Type.VOID) ? null : item);
            if (FrameConstraints.size(item) == 2) {
                set(slot++, null);
            }
        }
        while (slot < slots.length) {
            set(slot++, null);
        }
        stack.clear();
        for (Object item : frame.stack()) {
            push(item);
        }
        maxStack = Math.max(maxStack, stack.size());
        return frame;
    }

    private @Nullable FrameConstraints nextSite(MachineBlock block) {
        for (int i = block.index + 1; i < insns.size(); i++) {
            MachineBlock next = insns.get(i).block;
            if (next != null && next.isTarget) {
                return constraintsOf(next);
            }
        }
        return null;
    }

    private void execute(MachineInst insn) {
        int size = stack.size();
        switch (insn.kind) {
            case LOAD -> push(Objects.requireNonNull(slots[insn.slot], "a slot is read that holds nothing"));
            case PUSH -> push(insn.type);
            case STORE -> store(insn.slot, Objects.requireNonNull(stack.get(size - insn.pops)));
            case DUP -> {
                for (int i = 0; i < insn.words(); i++) {
                    stack.add(size - insn.pops, stack.get(size - 1));
                }
            }
            case SWAP -> Collections.swap(stack, size - 1, size - 2);
            case INST -> operate(insn);
            case POP, BRANCH, SWITCH, RETURN -> pop(insn.pops);
            case INCREMENT, NOP, GOTO, START, RELEASE, HOLD -> {}
        }
    }

    private void operate(MachineInst insn) {
        Object receiver = insn.is(Op.INIT) ? stack.get(stack.size() - insn.pops) : null;
        pop(insn.pops);
        if (insn.pushes > 0) {
            push(insn.is(Op.NEW) ? insn : insn.type);
        }
        if (receiver != null) {
            Collections.replaceAll(stack, receiver, insn.type);
            for (int slot = 0; slot < slots.length; slot++) {
                if (receiver.equals(slots[slot])) {
                    set(slot, insn.type);
                }
            }
        }
    }

    private void store(int slot, Object item) {
        pop(FrameConstraints.size(item));
        Object before = slot == 0 ? null : slots[slot - 1];
        if (before != null && FrameConstraints.size(before) == 2) {
            set(slot - 1, null);
        }
        set(slot, item);
        if (FrameConstraints.size(item) == 2) {
            set(slot + 1, null);
        }
    }

    private void set(int slot, @Nullable Object item) {
        if (!Objects.equals(slots[slot], item)) {
            slots[slot] = item;
            handlers.noteChange(slot, item);
        }
    }

    private void push(Object item) {
        stack.add(item);
        if (FrameConstraints.size(item) == 2) {
            stack.add(null);
        }
    }

    private void pop(int words) {
        for (int i = 0; i < words; i++) {
            stack.removeLast();
        }
    }
}
