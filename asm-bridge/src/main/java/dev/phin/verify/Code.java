package dev.phin.verify;

import dev.phin.bytecode.InsnIndex;
import dev.phin.bytecode.Insns;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.util.Printer;

/** The index of a method that is being checked, whose labels may lead anywhere. */
final class Code extends InsnIndex {
    /** The first instruction of each entry's handler. */
    final int[] handlers;

    /** The instruction that an error is about, or -1. */
    int current = -1;

    Code(MethodNode method) {
        super(method);
        require(!hasTwinFrames, "two frames for one instruction");
        require(count > 0, "the code is empty");
        handlers = hasHandlers() ? new int[method.tryCatchBlocks.size()] : NONE;
        for (int i = 0; i < handlers.length; i++) {
            TryCatchBlockNode entry = method.tryCatchBlocks.get(i);
            requireOwn(entry.start);
            requireOwn(entry.end);
            handlers[i] = target(entry.handler);
        }
    }

    /** Like {@link #indexOf}, for a label that may be another method's. */
    int at(LabelNode label) {
        requireOwn(label);
        return indexOf(label);
    }

    private void requireOwn(LabelNode label) {
        require(contains(label), "a label is not at an instruction of this method");
    }

    private int target(LabelNode label) {
        int target = at(label);
        require(target < count, "a jump or handler leads past the end of the code");
        return target;
    }

    String caught(int entry) {
        String type = method.tryCatchBlocks.get(entry).type;
        return type == null ? Types.THROWABLE : type;
    }

    /** Where an instruction may jump to. */
    int[] targets(AbstractInsnNode instruction) {
        List<LabelNode> labels = Insns.targets(instruction);
        int[] targets = labels.isEmpty() ? NONE : new int[labels.size()];
        for (int i = 0; i < targets.length; i++) {
            targets[i] = target(labels.get(i));
        }
        return targets;
    }

    void require(boolean condition, String otherwise) {
        if (!condition) {
            throw error(otherwise);
        }
    }

    VerifyException error(String cause) {
        String place = "";
        if (current >= 0) {
            int opcode = insns[current].getOpcode();
            String name = opcode < Printer.OPCODES.length ? Printer.OPCODES[opcode] : "RET";
            place = ", instruction " + current + " (" + name + ")";
        }
        return new VerifyException(method.name + method.desc + place + ": " + cause);
    }
}
