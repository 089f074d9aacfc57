package dev.phin.engine;

import dev.phin.ir.Type;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Frameworks read the names of parameters from the table of locals. Some compilers list one at a slot where no parameter
 * starts, as Clojure does after a long or a double, and lifting cannot attach such a name to a value.
 */
final class ParameterNames {
    private ParameterNames() {}

    /** Gives the rewritten method each such entry that it lacks, with an empty scope. */
    static void carryOver(MethodNode original, MethodNode rewritten) {
        if (original.localVariables == null) {
            return;
        }
        int receiver = (original.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
        int slots = (org.objectweb.asm.Type.getArgumentsAndReturnSizes(original.desc) >> 2) - 1 + receiver;
        for (LocalVariableNode entry : original.localVariables) {
            boolean isParameter = entry.index >= receiver
                    && entry.index < slots
                    && entry.start.equals(original.instructions.getFirst());
            if (isParameter && !isListed(entry, rewritten)) {
                add(entry, rewritten);
            }
        }
    }

    private static boolean isListed(LocalVariableNode entry, MethodNode method) {
        for (LocalVariableNode other : method.localVariables) {
            if (other.index == entry.index && other.name.equals(entry.name)) {
                return true;
            }
        }
        return false;
    }

    private static void add(LocalVariableNode entry, MethodNode method) {
        if (!(method.instructions.getFirst() instanceof LabelNode)) {
            method.instructions.insert(new LabelNode());
        }
        LabelNode start = (LabelNode) method.instructions.getFirst();
        int place = 0;
        for (LocalVariableNode other : method.localVariables) {
            place += other.start.equals(start) && other.index <= entry.index ? 1 : 0;
        }
        method.localVariables.add(
                place, new LocalVariableNode(entry.name, entry.desc, null, start, start, entry.index));
        method.maxLocals =
                Math.max(method.maxLocals, entry.index + Type.of(entry.desc).size());
    }
}
