package dev.phin.bytecode;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Where control can go from one instruction. */
public final class Insns implements Opcodes {
    private Insns() {}

    /** Where it may jump to. A switch's default comes first, and then its cases in order. */
    public static List<LabelNode> targets(AbstractInsnNode insn) {
        if (insn instanceof JumpInsnNode jump) {
            return List.of(jump.label);
        }
        if (insn instanceof TableSwitchInsnNode table) {
            return withDefault(table.dflt, table.labels);
        }
        return insn instanceof LookupSwitchInsnNode lookup ? withDefault(lookup.dflt, lookup.labels) : List.of();
    }

    private static List<LabelNode> withDefault(LabelNode otherwise, List<LabelNode> cases) {
        List<LabelNode> targets = new ArrayList<>(cases.size() + 1);
        targets.add(otherwise);
        targets.addAll(cases);
        return targets;
    }

    public static boolean isSwitch(int opcode) {
        return opcode == TABLESWITCH || opcode == LOOKUPSWITCH;
    }

    public static boolean fallsThrough(int opcode) {
        return opcode != ATHROW && (opcode < GOTO || opcode > RETURN);
    }

    /** Could it throw, by its opcode alone? */
    public static boolean traps(int opcode) {
        return switch (opcode) {
            case LDC, IDIV, LDIV, IREM, LREM -> true;
            default ->
                (opcode >= IALOAD && opcode <= SALOAD)
                        || (opcode >= IASTORE && opcode <= SASTORE)
                        || (opcode >= GETSTATIC && opcode <= MULTIANEWARRAY);
        };
    }
}
