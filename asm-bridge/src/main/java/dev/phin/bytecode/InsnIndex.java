package dev.phin.bytecode;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** A method's real instructions by index, with its labels, frames and exception ranges resolved to those indexes. */
public class InsnIndex {
    protected static final int[] NONE = {};

    public final MethodNode method;
    public final AbstractInsnNode[] insns;
    public final int count;
    public final @Nullable FrameNode[] frames;

    /** Has some instruction more than one frame? */
    protected final boolean hasTwinFrames;

    private final AbstractInsnNode[] nodes;

    /** For each node, the index of the first real instruction at or after it. */
    private final int[] indexes;

    private int @Nullable [][] covering;

    public InsnIndex(MethodNode method) {
        this.method = method;
        nodes = method.instructions.toArray();
        indexes = new int[nodes.length];
        insns = new AbstractInsnNode[nodes.length];
        frames = new FrameNode[nodes.length + 1];
        int next = 0;
        boolean twins = false;
        for (int i = 0; i < nodes.length; i++) {
            indexes[i] = next;
            if (nodes[i].getOpcode() >= 0) {
                insns[next++] = nodes[i];
            } else if (nodes[i] instanceof FrameNode frame) {
                twins |= frames[next] != null;
                frames[next] = frame;
            }
        }
        count = next;
        hasTwinFrames = twins;
    }

    public final boolean contains(LabelNode label) {
        int index = method.instructions.indexOf(label);
        return index >= 0 && index < nodes.length && nodes[index].equals(label);
    }

    /** The index of the instruction after a label of the method; {@link #count} at the end. */
    public final int indexOf(LabelNode label) {
        return indexes[method.instructions.indexOf(label)];
    }

    public final boolean hasHandlers() {
        return method.tryCatchBlocks != null && !method.tryCatchBlocks.isEmpty();
    }

    /** Where the range of an entry of the exception table starts. */
    public final int start(int entry) {
        return indexOf(method.tryCatchBlocks.get(entry).start);
    }

    public final int end(int entry) {
        return indexOf(method.tryCatchBlocks.get(entry).end);
    }

    /** The entries that cover an instruction, in order. The same array comes back until a range starts or ends. */
    public final int[] covering(int index) {
        if (covering == null) {
            if (!hasHandlers()) {
                return NONE;
            }
            covering = findCovering(method.tryCatchBlocks.size());
        }
        return covering[index];
    }

    private int[][] findCovering(int entries) {
        BitSet bounds = new BitSet();
        for (int entry = 0; entry < entries; entry++) {
            bounds.set(start(entry));
            bounds.set(end(entry));
        }
        int[] counts = new int[count];
        for (int entry = 0; entry < entries; entry++) {
            for (int at = start(entry), end = end(entry); at < end; at = bounds.nextSetBit(at + 1)) {
                counts[at]++;
            }
        }
        int[][] found = new int[count][];
        for (int at = 0; at < count; at++) {
            found[at] = at == 0 || bounds.get(at) ? new int[counts[at]] : found[at - 1];
        }
        for (int entry = entries - 1; entry >= 0; entry--) {
            for (int at = start(entry), end = end(entry); at < end; at = bounds.nextSetBit(at + 1)) {
                found[at][--counts[at]] = entry;
            }
        }
        return found;
    }
}
