package dev.phin.lift;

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
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Cuts bytecode into basic blocks and finds those that can run. */
final class Spans {
    private final Bytecode code;
    private final @Nullable Span[] starting;
    private final @Nullable Span[] landings;
    private final List<Span> reversePostorder = new ArrayList<>();

    Spans(Bytecode code) {
        this.code = code;
        starting = new Span[code.count + 1];
        landings = new Span[code.hasHandlers() ? code.count : 0];
        at(0);
        for (int i = 0; i < code.count; i++) {
            markLeaders(i);
        }
        search();
    }

    List<Span> reversePostorder() {
        return reversePostorder;
    }

    /** The live spans as they lie in the method, each landing ahead of its handler. */
    List<Span> inCodeOrder() {
        if (reversePostorder.size() == 1) {
            return reversePostorder;
        }
        List<Span> spans = new ArrayList<>(reversePostorder.size());
        for (int i = 0; i < code.count; i++) {
            Span span = starting[i];
            if (span != null && span.order >= 0) {
                Span landing = landings.length == 0 ? null : landings[i];
                if (landing != null && landing.order >= 0) {
                    spans.add(landing);
                }
                spans.add(span);
            }
        }
        return spans;
    }

    Span at(LabelNode label) {
        return at(code.indexOf(label));
    }

    Span at(int index) {
        Span span = starting[index];
        if (span == null) {
            span = new Span(index, false);
            starting[index] = span;
        }
        return span;
    }

    Span landing(TryCatchBlockNode entry) {
        int index = code.indexOf(entry.handler);
        Span landing = landings[index];
        if (landing == null) {
            landing = new Span(index, true);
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
    BitSet storedInLoop(Span header, int most) {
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
                Span span = kind == 0 ? starting[i] : landings[i];
                if (span != null && span != header) {
                    if (span.firstSource < header.start) {
                        return null;
                    }
                    lastStart = Math.max(lastStart, span.lastSource);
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

    /** A switch's labels, without its default. */
    static List<LabelNode> caseLabels(AbstractInsnNode insn) {
        return insn instanceof TableSwitchInsnNode table ? table.labels : ((LookupSwitchInsnNode) insn).labels;
    }

    static LabelNode defaultLabel(AbstractInsnNode insn) {
        return insn instanceof TableSwitchInsnNode table ? table.dflt : ((LookupSwitchInsnNode) insn).dflt;
    }

    private static boolean isSwitch(int opcode) {
        return opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH;
    }

    private static boolean leavesMethod(int opcode) {
        return (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) || opcode == Opcodes.ATHROW;
    }

    private void markLeaders(int index) {
        AbstractInsnNode insn = code.insns[index];
        if (insn instanceof JumpInsnNode jump) {
            at(jump.label);
            at(index + 1);
        } else if (isSwitch(insn.getOpcode())) {
            at(defaultLabel(insn));
            for (LabelNode label : caseLabels(insn)) {
                at(label);
            }
            at(index + 1);
        } else if (leavesMethod(insn.getOpcode())) {
            at(index + 1);
        }
        for (TryCatchBlockNode entry : code.handlers(index)) {
            landing(entry);
        }
    }

    private void connect(Span span) {
        TryCatchBlockNode[] seen = null;
        do {
            TryCatchBlockNode[] handlers = code.handlers(span.end++);
            if (handlers.length > 0 && !Arrays.equals(handlers, seen)) {
                seen = handlers;
                for (TryCatchBlockNode entry : handlers) {
                    span.successors.add(landing(entry));
                }
            }
        } while (starting[span.end] == null);
        AbstractInsnNode last = code.insns[span.end - 1];
        int opcode = last.getOpcode();
        if (isSwitch(opcode)) {
            span.exits.add(at(defaultLabel(last)));
            for (LabelNode label : caseLabels(last)) {
                span.exits.add(at(label));
            }
        } else if (!leavesMethod(opcode)) {
            if (last instanceof JumpInsnNode jump) {
                span.exits.add(at(jump.label));
            }
            if (opcode != Opcodes.GOTO) {
                span.exits.add(at(span.end));
            }
        }
        span.successors.addAll(span.exits);
    }

    private void search() {
        int onPath = -2;
        List<Span> path = new ArrayList<>();
        Span first = at(0);
        first.order = onPath;
        first.firstSource = -1;
        connect(first);
        path.add(first);
        while (!path.isEmpty()) {
            Span span = path.getLast();
            if (span.successors.isEmpty()) {
                span.order = 0;
                reversePostorder.add(path.removeLast());
                continue;
            }
            Span next = span.successors.removeLast();
            next.isLoopHeader |= next.order == onPath;
            next.loopsFromAbove |= next.order == onPath && span.start < next.start;
            next.firstSource = Math.min(next.firstSource, span.start);
            next.lastSource = Math.max(next.lastSource, span.start);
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
