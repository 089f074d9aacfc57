package dev.phin.lift;

import dev.phin.bytecode.Insns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Cuts bytecode into basic blocks and finds those that can run. */
final class BlockMap {
    private final Bytecode code;
    private final @Nullable BytecodeBlock[] starting;
    private final @Nullable BytecodeBlock[] landings;
    private final List<BytecodeBlock> reversePostorder = new ArrayList<>();

    BlockMap(Bytecode code) {
        this.code = code;
        starting = new BytecodeBlock[code.count + 1];
        landings = new BytecodeBlock[code.hasHandlers() ? code.count : 0];
        at(0);
        for (int i = 0; i < code.count; i++) {
            markLeaders(i);
        }
        search();
    }

    List<BytecodeBlock> reversePostorder() {
        return reversePostorder;
    }

    /** The live basic blocks as they lie in the method, each landing ahead of its handler. */
    List<BytecodeBlock> inCodeOrder() {
        if (reversePostorder.size() == 1) {
            return reversePostorder;
        }
        List<BytecodeBlock> live = new ArrayList<>(reversePostorder.size());
        for (int i = 0; i < code.count; i++) {
            BytecodeBlock basicBlock = starting[i];
            if (basicBlock != null && basicBlock.order >= 0) {
                BytecodeBlock landing = landings.length == 0 ? null : landings[i];
                if (landing != null && landing.order >= 0) {
                    live.add(landing);
                }
                live.add(basicBlock);
            }
        }
        return live;
    }

    BytecodeBlock at(LabelNode label) {
        return at(code.indexOf(label));
    }

    BytecodeBlock at(int index) {
        BytecodeBlock basicBlock = starting[index];
        if (basicBlock == null) {
            basicBlock = new BytecodeBlock(index, false);
            starting[index] = basicBlock;
        }
        return basicBlock;
    }

    BytecodeBlock landing(TryCatchBlockNode entry) {
        int index = code.indexOf(entry.handler);
        BytecodeBlock landing = landings[index];
        if (landing == null) {
            landing = new BytecodeBlock(index, true);
            landing.successors.add(at(index));
            landings[index] = landing;
        }
        return landing;
    }

    /**
     * The slots that a round of a loop may store to. Null unless the loop lies in a run of at most so many instructions
     * that starts with the header, and has no other entry.
     */
    @Nullable
    BitSet storedInLoop(BytecodeBlock header, int most) {
        if (header.loopsFromAbove) {
            return null;
        }
        BitSet stored = new BitSet();
        int lastStart = header.lastSource;
        for (int i = header.start; i <= lastStart || (i < code.count && starting[i] == null); i++) {
            if (i - header.start > most) {
                return null;
            }
            for (int kind = 0; kind < (landings.length == 0 ? 1 : 2); kind++) {
                BytecodeBlock basicBlock = kind == 0 ? starting[i] : landings[i];
                if (basicBlock != null && basicBlock != header) {
                    if (basicBlock.firstSource < header.start) {
                        return null;
                    }
                    lastStart = Math.max(lastStart, basicBlock.lastSource);
                }
            }
            AbstractInsnNode insn = code.insns[i];
            if (insn instanceof IincInsnNode increment) {
                stored.set(increment.var);
            } else if (insn instanceof VarInsnNode access && access.getOpcode() >= Opcodes.ISTORE) {
                stored.set(access.var);
            }
        }
        return stored;
    }

    private void markLeaders(int index) {
        AbstractInsnNode insn = code.insns[index];
        if (insn instanceof JumpInsnNode || !Insns.fallsThrough(insn.getOpcode())) {
            for (LabelNode label : Insns.targets(insn)) {
                at(label);
            }
            at(index + 1);
        }
        for (TryCatchBlockNode entry : code.handlers(index)) {
            landing(entry);
        }
    }

    private void connect(BytecodeBlock basicBlock) {
        TryCatchBlockNode[] seen = null;
        do {
            TryCatchBlockNode[] handlers = code.handlers(basicBlock.end++);
            if (handlers.length > 0 && !Arrays.equals(handlers, seen)) {
                seen = handlers;
                for (TryCatchBlockNode entry : handlers) {
                    basicBlock.successors.add(landing(entry));
                }
            }
        } while (starting[basicBlock.end] == null);
        AbstractInsnNode last = code.insns[basicBlock.end - 1];
        for (LabelNode label : Insns.targets(last)) {
            basicBlock.exits.add(at(label));
        }
        if (Insns.fallsThrough(last.getOpcode())) {
            basicBlock.exits.add(at(basicBlock.end));
        }
        basicBlock.successors.addAll(basicBlock.exits);
    }

    private void search() {
        int onPath = -2;
        List<BytecodeBlock> path = new ArrayList<>();
        BytecodeBlock first = at(0);
        first.order = onPath;
        first.firstSource = -1;
        connect(first);
        path.add(first);
        while (!path.isEmpty()) {
            BytecodeBlock basicBlock = path.getLast();
            if (basicBlock.successors.isEmpty()) {
                basicBlock.order = 0;
                reversePostorder.add(path.removeLast());
                continue;
            }
            BytecodeBlock next = basicBlock.successors.removeLast();
            next.isLoopHeader |= next.order == onPath;
            next.loopsFromAbove |= next.order == onPath && basicBlock.start < next.start;
            next.firstSource = Math.min(next.firstSource, basicBlock.start);
            next.lastSource = Math.max(next.lastSource, basicBlock.start);
            if (next.order == -1) {
                next.order = onPath;
                if (!next.isLanding) {
                    connect(next);
                }
                path.add(next);
            }
        }
        Collections.reverse(reversePostorder);
    }
}
