package dev.phin.verify;

import dev.phin.bytecode.Insns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Which locals may still be read at each jump target. A store of null counts as a read: it lets an object go. */
final class LocalLiveness {
    private final Code code;
    private final BitSet targets;
    private final BitSet[] live;

    LocalLiveness(Code code, BitSet targets) {
        this.code = code;
        this.targets = targets;
        live = new BitSet[code.count];
        List<Integer> blocks = new ArrayList<>();
        for (int at = 0; at < code.count; at++) {
            if (at == 0 || targets.get(at)) {
                live[at] = new BitSet();
                blocks.add(at);
            }
        }
        solve(blocks);
    }

    boolean isLive(int block, int slot) {
        return live[block].get(slot);
    }

    private void solve(List<Integer> blocks) {
        List<List<Integer>> readers = new ArrayList<>();
        int[] numbers = new int[code.count];
        for (int block : blocks) {
            numbers[block] = readers.size();
            readers.add(new ArrayList<>());
        }
        for (int number = 0; number < blocks.size(); number++) {
            BitSet successors = successors(blocks.get(number), numbers);
            for (int next = successors.nextSetBit(0); next >= 0; next = successors.nextSetBit(next + 1)) {
                readers.get(next).add(number);
            }
        }
        BitSet pending = new BitSet();
        pending.set(0, blocks.size());
        for (int number = blocks.size() - 1; number >= 0; ) {
            pending.clear(number);
            if (update(blocks.get(number))) {
                readers.get(number).forEach(pending::set);
            }
            int next = pending.previousSetBit(number);
            number = next >= 0 ? next : pending.length() - 1;
        }
    }

    private int last(int block) {
        int at = block;
        while (at + 1 < code.count && Insns.fallsThrough(code.insns[at].getOpcode()) && !targets.get(at + 1)) {
            at++;
        }
        return at;
    }

    private boolean fallsIntoBlock(int last) {
        return last + 1 < code.count && Insns.fallsThrough(code.insns[last].getOpcode());
    }

    private BitSet successors(int block, int[] numbers) {
        BitSet successors = new BitSet();
        int last = last(block);
        int[] listed = null;
        for (int at = block; at <= last; at++) {
            for (int target : code.targets(code.insns[at])) {
                successors.set(numbers[target]);
            }
            if (!Arrays.equals(code.covering(at), listed)) {
                listed = code.covering(at);
                for (int entry : listed) {
                    successors.set(numbers[code.handlers[entry]]);
                }
            }
        }
        if (fallsIntoBlock(last)) {
            successors.set(numbers[last + 1]);
        }
        return successors;
    }

    private boolean update(int block) {
        BitSet now = new BitSet();
        int last = last(block);
        if (fallsIntoBlock(last)) {
            now.or(live[last + 1]);
        }
        for (int at = last; at >= block; at--) {
            for (int target : code.targets(code.insns[at])) {
                now.or(live[target]);
            }
            apply(at, now);
            for (int entry : code.covering(at)) {
                now.or(live[code.handlers[entry]]);
            }
        }
        boolean changed = !now.equals(live[block]);
        live[block] = now;
        return changed;
    }

    private void apply(int at, BitSet now) {
        AbstractInsnNode instruction = code.insns[at];
        int opcode = instruction.getOpcode();
        if (instruction instanceof IincInsnNode increment) {
            now.set(increment.var);
        } else if (instruction instanceof VarInsnNode access) {
            boolean clears =
                    opcode == Opcodes.ASTORE && at > 0 && code.insns[at - 1].getOpcode() == Opcodes.ACONST_NULL;
            boolean stores = opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE;
            now.set(access.var, access.var + slots(opcode), clears || !stores);
        }
    }

    /** The slots that a load or a store touches. */
    static int slots(int opcode) {
        return switch (opcode) {
            case Opcodes.LLOAD, Opcodes.DLOAD, Opcodes.LSTORE, Opcodes.DSTORE -> 2;
            default -> 1;
        };
    }
}
