package dev.phin.lift;

import dev.phin.ir.Lifetimes;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the last call that each local's object has to outlive. A hold there keeps the object across the earlier calls
 * too, and leaves the passes free to work on the code between them.
 */
final class Holds {
    private final Bytecode code;

    /** By instruction: for a call, the slots that no later call is sure to find unchanged. */
    private final @Nullable BitSet[] lastFor;

    /** Inferred frames list only live slots, so they say nothing about what the interpreter keeps. */
    private final boolean framesDrop;

    private final BitSet stored = new BitSet();

    /** Of the slots that references are stored to, those that the frames list at the current instruction. */
    private BitSet listed = new BitSet();

    Holds(Bytecode code, BlockMap blockMap, boolean framesDrop) {
        this.code = code;
        this.framesDrop = framesDrop;
        for (int i = 0; i < code.count; i++) {
            if (code.insns[i].getOpcode() == Opcodes.ASTORE) {
                stored.set(((VarInsnNode) code.insns[i]).var);
            }
        }
        lastFor = new BitSet[stored.isEmpty() ? 0 : code.count];
        List<BytecodeBlock> order = blockMap.reversePostorder();
        for (int i = order.size() - 1; i >= 0 && !stored.isEmpty(); i--) {
            solve(order.get(i));
        }
    }

    /** A jump back counts as an end, since the loop may have no other. */
    private void solve(BytecodeBlock basicBlock) {
        BitSet ending = new BitSet();
        if (basicBlock.exits.isEmpty()) {
            ending.or(stored);
        }
        for (BytecodeBlock next : basicBlock.exits) {
            ending.or(next.ending == null ? stored : next.ending);
        }
        for (int i = basicBlock.end - 1; i >= basicBlock.start; i--) {
            AbstractInsnNode insn = code.insns[i];
            int opcode = insn.getOpcode();
            if (opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC && !ending.isEmpty()) {
                lastFor[i] = ending;
                ending = new BitSet();
            } else if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) {
                int slot = ((VarInsnNode) insn).var;
                ending.set(slot, slot + (opcode == Opcodes.LSTORE || opcode == Opcodes.DSTORE ? 2 : 1));
            }
        }
        FrameNode frame = code.frames[basicBlock.start];
        basicBlock.listed = frame == null ? null : references(frame);
        if (basicBlock.listed != null) {
            BitSet dropped = (BitSet) stored.clone();
            dropped.andNot(basicBlock.listed);
            ending.or(dropped);
        }
        basicBlock.ending = ending;
    }

    private static BitSet references(FrameNode frame) {
        BitSet slots = new BitSet();
        int slot = 0;
        for (Object item : frame.local) {
            if (item instanceof String) {
                slots.set(slot);
            }
            slot += item.equals(Opcodes.LONG) || item.equals(Opcodes.DOUBLE) ? 2 : 1;
        }
        return slots;
    }

    void enter(BytecodeBlock basicBlock) {
        listed =
                basicBlock.listed == null || !framesDrop ? (BitSet) stored.clone() : (BitSet) basicBlock.listed.clone();
        if (basicBlock.listed == null && basicBlock.inherited != null) {
            listed = basicBlock.inherited;
        }
    }

    /** Hands what is listed to the basic block that this one falls into, in case that has no frame. */
    void leave(BytecodeBlock basicBlock) {
        for (int i = 0; i < basicBlock.exits.size() && !stored.isEmpty(); i++) {
            basicBlock.exits.get(i).inherited = listed;
        }
    }

    void noteStore(int slot) {
        listed.set(slot);
    }

    /** The values that must be held after a call. */
    List<Value> after(int call, FrameState frame) {
        BitSet slots = lastFor.length == 0 ? null : lastFor[call];
        List<Value> held = new ArrayList<>(0);
        for (int slot = slots == null ? -1 : slots.nextSetBit(0);
                slots != null && slot >= 0;
                slot = slots.nextSetBit(slot + 1)) {
            Value value = frame.cells[slot];
            if (value != null && listed.get(slot) && Lifetimes.needsHold(value)) {
                held.add(value);
            }
        }
        return held;
    }
}
