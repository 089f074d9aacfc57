package dev.phin.codegen.tables;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.StackMapFrame;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A place that needs a frame. Live slots must be declared. Dead ones may be, if they have one type on every path, and
 * are whenever that lets the frame be written as a short difference from the previous one.
 */
final class FrameConstraints {
    /** The most locals that a short frame can add or drop. */
    private static final int SHORT = 3;

    private final MachineFunction function;
    private final MachineBlock block;

    /** By slot, as in {@link StackMapFrame}; null where nothing is needed. */
    private final @Nullable Object[] needed;

    private int neededSlots;

    /** By slot: what all paths so far agree on. Once the frame is declared, the dead slots that it keeps. */
    private @Nullable Object @Nullable [] agreed;

    private List<@Nullable Object> stack = List.of();
    private final BitSet refuted = new BitSet();
    private boolean isDeclared;
    private boolean isRefuted;

    FrameConstraints(MachineFunction function, MachineBlock block) {
        this.function = function;
        this.block = block;
        needed = new Object[function.slots];
        for (VirtualRegister register : block.liveIn) {
            need(register.slot(), register.type);
        }
        for (VirtualRegister parameter : function.parameters()) {
            Type declared = parameter.web().reservedAs;
            if (declared != null) {
                need(parameter.slot(), parameter.type.isUninitialized() ? parameter.type : declared);
            }
        }
    }

    static int size(Object item) {
        return item instanceof Type type && type.size() == 2 ? 2 : 1;
    }

    private void need(int slot, Type type) {
        needed[slot] = type;
        neededSlots = Math.max(neededSlots, slot + type.size());
    }

    /** Has a path turned up that contradicts a dead slot of the declared frame? */
    boolean isRefuted() {
        return isRefuted;
    }

    void reset(boolean keepNothingDead) {
        if (keepNothingDead && block.isLoopHeader()) {
            refuted.set(0, needed.length);
        }
        agreed = null;
        isDeclared = false;
        isRefuted = false;
    }

    void arrive(@Nullable Object[] slots, List<@Nullable Object> operands) {
        if (agreed == null) {
            agreed = slots.clone();
            stack = operands.isEmpty() ? List.of() : new ArrayList<>(operands);
            return;
        }
        for (int slot = 0; slot < slots.length; slot++) {
            if (!Objects.equals(agreed[slot], slots[slot])) {
                allow(slot, slots[slot]);
            }
        }
    }

    /** Would the frame fit a slot that holds this? */
    boolean accepts(int slot, @Nullable Object item) {
        return !(needed[slot] instanceof Type type)
                || (item instanceof Type held && !type.isUninitialized() && held.verifiesAs(type, function.hierarchy));
    }

    /** Notes that some path has this in a slot. */
    void allow(int slot, @Nullable Object item) {
        Object known = agreed == null ? null : agreed[slot];
        if (agreed == null || known == null || fits(item, known)) {
            return;
        }
        if (isDeclared) {
            refuted.set(slot);
            isRefuted = true;
        } else if (item != null && fits(known, item)) {
            agreed[slot] = item;
        } else if (!(needed[slot] instanceof Type type && type.isUninitialized())) {
            agreed[slot] = null;
        }
    }

    private static boolean fits(@Nullable Object item, Object declared) {
        return declared.equals(item) || (Type.NULL.equals(item) && declared instanceof Type type && type.isReference());
    }

    StackMapFrame declare(List<Object> previous, @Nullable FrameConstraints next) {
        List<Object> operands = operands();
        int kept = 0;
        int slot = 0;
        int trimmed = -1;
        for (; kept < previous.size() && canKeep(slot, previous.get(kept)); slot += size(previous.get(kept++))) {
            // Dropping a slot now is cheaper than a full frame next.
            boolean changesNext = next != null && next.needed[slot] != null && !next.wants(slot, previous.get(kept));
            if (changesNext && trimmed < 0 && slot >= neededSlots && previous.size() - kept <= SHORT) {
                trimmed = kept;
            }
        }
        List<Object> locals;
        if (kept == previous.size() && slot >= neededSlots && operands.size() <= 1) {
            locals = trimmed >= 0 && operands.isEmpty() ? previous.subList(0, trimmed) : previous;
        } else if (!operands.isEmpty()) {
            locals = required(List.of(), 0);
        } else if (kept == previous.size()) {
            locals = required(previous, slot);
            locals = locals.size() - kept <= SHORT ? locals : required(List.of(), 0);
        } else {
            boolean chops = slot >= neededSlots && previous.size() - kept <= SHORT;
            locals = chops ? previous.subList(0, trimmed >= 0 ? trimmed : kept) : required(List.of(), 0);
        }
        remember(locals);
        return new StackMapFrame(List.copyOf(locals), operands);
    }

    private boolean wants(int slot, Object item) {
        return item.equals(needed[slot]) || (needed[slot] instanceof Type type && type.isUninitialized());
    }

    private boolean canKeep(int slot, Object item) {
        if (needed[slot] != null) {
            return item.equals(neededAt(slot));
        }
        return item.equals(Type.VOID)
                || (item instanceof Type type
                        && !type.isUninitialized()
                        && !refuted.get(slot)
                        && fits(Objects.requireNonNull(agreed)[slot], item)
                        && (type.size() == 1 || needed[slot + 1] == null));
    }

    /** Only the code that leads here knows which allocation an object is, and whether it is initialized yet. */
    private Object neededAt(int slot) {
        Object item = needed[slot];
        if (item instanceof Type type && type.isUninitialized()) {
            Object held = Objects.requireNonNull(agreed)[slot];
            return held == null || held.equals(Type.NULL) ? Type.reference(type.name()) : held;
        }
        return item == null ? Type.VOID : item;
    }

    private List<Object> required(List<Object> prefix, int firstSlot) {
        List<Object> locals = new ArrayList<>(prefix);
        for (int slot = firstSlot; slot < neededSlots; slot += size(locals.getLast())) {
            locals.add(neededAt(slot));
        }
        return locals;
    }

    private void remember(List<Object> locals) {
        @Nullable Object[] dead = new Object[needed.length];
        int slot = 0;
        for (Object item : locals) {
            dead[slot] = needed[slot] == null && !item.equals(Type.VOID) ? item : null;
            slot += size(item);
        }
        agreed = dead;
        isDeclared = true;
    }

    private List<Object> operands() {
        List<Object> operands = new ArrayList<>(stack.size());
        if (block.isLanding) {
            operands.add(block.body.getFirst().type());
            return operands;
        }
        for (Object item : stack) {
            if (item != null) {
                operands.add(item);
            }
        }
        int first = operands.size() - block.stackParams.size();
        for (int i = 0; i < block.stackParams.size(); i++) {
            operands.set(first + i, block.stackParams.get(i).type());
        }
        return operands;
    }
}
