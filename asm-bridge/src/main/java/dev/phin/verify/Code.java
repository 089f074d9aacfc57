package dev.phin.verify;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.util.Printer;

/** A method's real instructions by number, with its labels, frames and handlers resolved to those numbers. */
final class Code {
    private static final int[] NONE = {};

    final MethodNode method;
    final AbstractInsnNode[] instructions;
    final int size;
    final @Nullable FrameNode[] frames;
    /** The first instruction of each entry's handler. */
    final int[] handlers;

    /** The instruction that an error is about, or -1. */
    int current = -1;

    private final AbstractInsnNode[] nodes;
    private final int[] numbers;
    private final int[] starts;
    private final int[] ends;
    private int[][] covering = {};

    Code(MethodNode method) {
        this.method = method;
        nodes = method.instructions.toArray();
        numbers = new int[nodes.length];
        instructions = new AbstractInsnNode[nodes.length];
        frames = new FrameNode[nodes.length + 1];
        int count = 0;
        for (int i = 0; i < nodes.length; i++) {
            numbers[i] = count;
            if (nodes[i].getOpcode() >= 0) {
                instructions[count++] = nodes[i];
            } else if (nodes[i] instanceof FrameNode frame) {
                require(frames[count] == null, "two frames for one instruction");
                frames[count] = frame;
            }
        }
        size = count;
        require(size > 0, "the code is empty");
        List<TryCatchBlockNode> table = method.tryCatchBlocks;
        int entries = table == null ? 0 : table.size();
        starts = entries == 0 ? NONE : new int[entries];
        ends = entries == 0 ? NONE : new int[entries];
        handlers = entries == 0 ? NONE : new int[entries];
        for (int i = 0; i < entries; i++) {
            starts[i] = at(table.get(i).start);
            ends[i] = at(table.get(i).end);
            handlers[i] = target(table.get(i).handler);
        }
    }

    boolean contains(LabelNode label) {
        int index = method.instructions.indexOf(label);
        return index >= 0 && index < nodes.length && nodes[index].equals(label);
    }

    /** The number of the instruction after the label; {@link #size} at the end. */
    int at(LabelNode label) {
        require(contains(label), "a label is not at an instruction of this method");
        return numbers[method.instructions.indexOf(label)];
    }

    private int target(LabelNode label) {
        int target = at(label);
        require(target < size, "a jump or handler leads past the end of the code");
        return target;
    }

    int start(int entry) {
        return starts[entry];
    }

    int end(int entry) {
        return ends[entry];
    }

    String caught(int entry) {
        String type = method.tryCatchBlocks.get(entry).type;
        return type == null ? Types.THROWABLE : type;
    }

    /** The entries that cover an instruction, in order. The same array comes back until a range starts or ends. */
    int[] covering(int instruction) {
        if (starts.length == 0) {
            return NONE;
        }
        if (covering.length == 0) {
            covering = findCovering();
        }
        return covering[instruction];
    }

    private int[][] findCovering() {
        BitSet bounds = new BitSet();
        for (int entry = 0; entry < starts.length; entry++) {
            bounds.set(starts[entry]);
            bounds.set(ends[entry]);
        }
        int[] counts = new int[size];
        for (int entry = 0; entry < starts.length; entry++) {
            for (int at = starts[entry]; at < ends[entry]; at = bounds.nextSetBit(at + 1)) {
                counts[at]++;
            }
        }
        int[][] found = new int[size][];
        for (int at = 0; at < size; at++) {
            found[at] = at == 0 || bounds.get(at) ? new int[counts[at]] : found[at - 1];
        }
        for (int entry = starts.length - 1; entry >= 0; entry--) {
            for (int at = starts[entry]; at < ends[entry]; at = bounds.nextSetBit(at + 1)) {
                found[at][--counts[at]] = entry;
            }
        }
        return found;
    }

    /** Where an instruction may jump to. */
    int[] targets(AbstractInsnNode instruction) {
        if (instruction instanceof JumpInsnNode jump) {
            return new int[] {target(jump.label)};
        }
        if (instruction instanceof TableSwitchInsnNode table) {
            return targets(table.dflt, table.labels);
        }
        return instruction instanceof LookupSwitchInsnNode lookup ? targets(lookup.dflt, lookup.labels) : NONE;
    }

    private int[] targets(LabelNode otherwise, List<LabelNode> cases) {
        int[] targets = new int[cases.size() + 1];
        targets[0] = target(otherwise);
        for (int i = 1; i < targets.length; i++) {
            targets[i] = target(cases.get(i - 1));
        }
        return targets;
    }

    static boolean fallsThrough(int opcode) {
        return opcode != Opcodes.ATHROW && (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN);
    }

    void require(boolean condition, String otherwise) {
        if (!condition) {
            throw error(otherwise);
        }
    }

    VerifyException error(String cause) {
        String place = "";
        if (current >= 0) {
            int opcode = instructions[current].getOpcode();
            String name = opcode < Printer.OPCODES.length ? Printer.OPCODES[opcode] : "RET";
            place = ", instruction " + current + " (" + name + ")";
        }
        return new VerifyException(method.name + method.desc + place + ": " + cause);
    }
}
