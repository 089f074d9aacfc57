package dev.phin.lift;

import dev.phin.bytecode.InsnIndex;
import dev.phin.bytecode.Insns;
import dev.phin.ir.Inst;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** The index of a verified method, with the line of each instruction and the handlers that it could reach. */
final class Bytecode extends InsnIndex {
    private static final TryCatchBlockNode[] NO_HANDLERS = {};
    /** Up to this depth an entry stays even behind one for the same class, so that its range need not be cut in two. */
    private static final int SHALLOW = 16;

    final int[] lines;

    private final TryCatchBlockNode[][] handlers;
    private boolean hasMonitors;

    Bytecode(MethodNode method) {
        super(method);
        lines = new int[count];
        int index = 0;
        int line = Inst.NO_LINE;
        int firstLineHere = Inst.NO_LINE;
        for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
            int opcode = node.getOpcode();
            if (opcode >= 0) {
                // Of several entries at one offset, HotSpot reports the first there and the last from then on.
                lines[index++] = firstLineHere == Inst.NO_LINE ? line : firstLineHere;
                firstLineHere = Inst.NO_LINE;

                hasMonitors |= opcode == Opcodes.MONITORENTER || opcode == Opcodes.MONITOREXIT;
            } else if (node instanceof LineNumberNode entry) {
                line = entry.line;
                firstLineHere = firstLineHere == Inst.NO_LINE ? line : firstLineHere;
            }
        }
        handlers = new TryCatchBlockNode[hasHandlers() ? count : 0][];
        for (int i = 0; i < handlers.length; i++) {
            handlers[i] =
                    i > 0 && Arrays.equals(covering(i), covering(i - 1)) ? handlers[i - 1] : reachable(covering(i));
        }
    }

    /** The entries that an exception at this instruction would try, in order; none if it cannot throw. */
    TryCatchBlockNode[] handlers(int index) {
        return handlers.length == 0 || handlers[index].length == 0 || !traps(insns[index])
                ? NO_HANDLERS
                : handlers[index];
    }

    /** HotSpot counts every {@code ldc} as trapping when it pairs locks, so there it has to keep its handlers. */
    boolean staysInPlace(LdcInsnNode load) {
        return hasMonitors || !(load.cst instanceof String || load.cst instanceof Number);
    }

    private boolean traps(AbstractInsnNode insn) {
        return insn instanceof LdcInsnNode load ? staysInPlace(load) : Insns.traps(insn.getOpcode());
    }

    private TryCatchBlockNode[] reachable(int[] covering) {
        List<TryCatchBlockNode> entries = new ArrayList<>();
        Set<String> caught = covering.length > SHALLOW ? new HashSet<>() : null;
        for (int i : covering) {
            TryCatchBlockNode entry = method.tryCatchBlocks.get(i);
            if (caught == null || caught.add(entry.type)) {
                entries.add(entry);
            }
            if (entry.type == null) {
                break;
            }
        }
        return entries.toArray(NO_HANDLERS);
    }
}
