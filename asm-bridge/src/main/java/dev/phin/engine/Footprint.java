package dev.phin.engine;

import dev.phin.bytecode.Insns;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Descriptors;
import dev.phin.ir.Type;
import dev.phin.lower.MethodLowerer;
import dev.phin.stack.Prices;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** The bytes that a method's frames and tables take in a class file. */
final class Footprint {
    private static final int ATTRIBUTE = 8;
    private static final int LINE = 4;
    private static final int VARIABLE = 10;
    private static final int SHORT_FRAME_LOCALS = 3;

    private Footprint() {}

    static int ofTables(MethodNode method, ClassUnit owner) {
        int lines = 0;
        int frames = 0;
        List<Object> previous = null;
        for (AbstractInsnNode insn = method.instructions.getFirst(); insn != null; insn = insn.getNext()) {
            if (insn instanceof LineNumberNode) {
                lines += LINE;
            } else if (insn instanceof FrameNode frame && owner.hasFrames()) {
                frames += ofFrame(frame, previous == null ? parameters(method, owner) : previous);
                previous = frame.local;
            }
        }
        int variables = 0;
        int signatures = 0;
        for (int i = 0; method.localVariables != null && i < method.localVariables.size(); i++) {
            variables += VARIABLE;
            signatures += method.localVariables.get(i).signature == null ? 0 : VARIABLE;
        }
        return attribute(lines)
                + attribute(frames)
                + attribute(variables)
                + attribute(signatures)
                + Prices.EXCEPTION_ENTRY * method.tryCatchBlocks.size();
    }

    /** Does a jump lead back to earlier code? */
    static boolean loops(MethodNode method) {
        InsnList code = method.instructions;
        for (AbstractInsnNode insn = code.getFirst(); insn != null; insn = insn.getNext()) {
            List<LabelNode> targets = Insns.targets(insn);
            for (int i = 0; i < targets.size(); i++) {
                if (code.indexOf(targets.get(i)) < code.indexOf(insn)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static int attribute(int content) {
        return content == 0 ? 0 : ATTRIBUTE + content;
    }

    private static int ofFrame(FrameNode frame, List<Object> previous) {
        List<Object> locals = frame.local;
        int common = Math.min(locals.size(), previous.size());
        int difference = Math.abs(locals.size() - previous.size());
        boolean isShort = locals.subList(0, common).equals(previous.subList(0, common))
                && (frame.stack.isEmpty()
                        ? difference <= SHORT_FRAME_LOCALS
                        : frame.stack.size() == 1 && difference == 0);
        int head = !isShort ? 7 : difference == 0 ? 1 : 3;
        return head + ofItems(locals, isShort ? common : 0) + ofItems(frame.stack, 0);
    }

    private static int ofItems(List<Object> items, int first) {
        int bytes = 0;
        for (int i = first; i < items.size(); i++) {
            bytes += items.get(i) instanceof Integer ? 1 : 3;
        }
        return bytes;
    }

    private static List<Object> parameters(MethodNode method, ClassUnit owner) {
        List<Object> items = new ArrayList<>();
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            items.add(method.name.equals("<init>") ? Opcodes.UNINITIALIZED_THIS : owner.name());
        }
        for (Type type : Descriptors.parameters(method.desc)) {
            items.add(MethodLowerer.frameItem(type));
        }
        return items;
    }
}
