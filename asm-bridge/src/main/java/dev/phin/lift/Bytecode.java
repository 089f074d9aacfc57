package dev.phin.lift;

import dev.phin.ir.Inst;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A method's instructions by index, with the line, frame and handlers of each. */
final class Bytecode {
    private static final TryCatchBlockNode[] NO_HANDLERS = {};
    /** Up to this depth an entry stays even behind one for the same class, so that its range need not be cut in two. */
    private static final int SHALLOW = 16;

    final AbstractInsnNode[] insns;
    final int count;
    final int[] lines;
    final @Nullable FrameNode[] frames;

    private final InsnList list;
    /** For each node of the list, the index of the first real instruction at or after it. */
    private final int[] indexes;

    private final TryCatchBlockNode[][] handlers;
    private boolean hasMonitors;

    Bytecode(MethodNode method) {
        list = method.instructions;
        int size = list.size();
        insns = new AbstractInsnNode[size];
        lines = new int[size];
        frames = new FrameNode[size + 1];
        indexes = new int[size];
        int index = 0;
        int position = 0;
        int line = Inst.NO_LINE;
        int firstLineHere = Inst.NO_LINE;
        for (AbstractInsnNode node = list.getFirst(); node != null; node = node.getNext()) {
            indexes[position++] = index;
            int opcode = node.getOpcode();
            if (opcode >= 0) {
                // Of several entries at one offset, HotSpot reports the first there and the last from then on.
                lines[index] = firstLineHere == Inst.NO_LINE ? line : firstLineHere;
                firstLineHere = Inst.NO_LINE;
                insns[index++] = node;
                hasMonitors |= opcode == Opcodes.MONITORENTER || opcode == Opcodes.MONITOREXIT;
            } else if (node instanceof LineNumberNode entry) {
                line = entry.line;
                firstLineHere = firstLineHere == Inst.NO_LINE ? line : firstLineHere;
            } else if (node instanceof FrameNode frame) {
                frames[index] = frame;
            }
        }
        count = index;
        handlers = coverage(method.tryCatchBlocks);
    }

    int indexOf(LabelNode label) {
        return indexes[list.indexOf(label)];
    }

    /** The entries that an exception at this instruction would try, in order; none if it cannot throw. */
    TryCatchBlockNode[] handlers(int index) {
        return handlers.length == 0 || handlers[index].length == 0 || !traps(insns[index])
                ? NO_HANDLERS
                : handlers[index];
    }

    boolean hasHandlers() {
        return handlers.length > 0;
    }

    /** HotSpot counts every {@code ldc} as trapping when it pairs locks, so there it has to keep its handlers. */
    boolean staysInPlace(LdcInsnNode load) {
        return hasMonitors || !(load.cst instanceof String || load.cst instanceof Number);
    }

    private boolean traps(AbstractInsnNode insn) {
        int opcode = insn.getOpcode();
        if (opcode >= Opcodes.GETSTATIC) {
            return opcode <= Opcodes.MULTIANEWARRAY;
        }
        return (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
                || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE)
                || opcode == Opcodes.IDIV
                || opcode == Opcodes.LDIV
                || opcode == Opcodes.IREM
                || opcode == Opcodes.LREM
                || (insn instanceof LdcInsnNode load && staysInPlace(load));
    }

    private TryCatchBlockNode[][] coverage(List<TryCatchBlockNode> table) {
        if (table.isEmpty()) {
            return new TryCatchBlockNode[0][];
        }
        long[] events = new long[2 * table.size()];
        for (int i = 0; i < table.size(); i++) {
            events[2 * i] = (long) indexOf(table.get(i).start) << 32 | i;
            events[2 * i + 1] = (long) indexOf(table.get(i).end) << 32 | i;
        }
        Arrays.sort(events);
        TryCatchBlockNode[][] covering = new TryCatchBlockNode[count][];
        TryCatchBlockNode[] current = NO_HANDLERS;
        BitSet active = new BitSet();
        for (int index = 0, next = 0; index < count; index++) {
            int seen = next;
            while (next < events.length && events[next] >> 32 == index) {
                active.flip((int) events[next++]);
            }
            current = seen == next ? current : reachable(table, active);
            covering[index] = current;
        }
        return covering;
    }

    private static TryCatchBlockNode[] reachable(List<TryCatchBlockNode> table, BitSet active) {
        List<TryCatchBlockNode> entries = new ArrayList<>();
        Set<String> caught = active.cardinality() > SHALLOW ? new HashSet<>() : null;
        for (int i = active.nextSetBit(0); i >= 0; i = active.nextSetBit(i + 1)) {
            if (caught == null || caught.add(table.get(i).type)) {
                entries.add(table.get(i));
            }
            if (table.get(i).type == null) {
                break;
            }
        }
        return entries.toArray(NO_HANDLERS);
    }
}
