package dev.phin.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * To word a {@link NullPointerException}, HotSpot simulates the stack, and takes a switch to fall through. If the code
 * there expects more operands, it reads outside that stack and may crash.
 */
class SwitchLayoutTest {
    @Test
    void theCodeAfterASwitchNeedsNoMoreOperandsThanItsCases() {
        int switches = 0;
        for (int seed = 0; seed < 200; seed++) {
            Program program = Program.of(seed);
            ClassNode node = new ClassNode();
            new ClassReader(program.configuration()
                            .optimize(program.sample().bytes())
                            .bytes())
                    .accept(node, ClassReader.EXPAND_FRAMES);
            for (MethodNode method : node.methods) {
                for (AbstractInsnNode insn : method.instructions) {
                    LabelNode target = insn instanceof TableSwitchInsnNode table
                            ? table.dflt
                            : insn instanceof LookupSwitchInsnNode lookup ? lookup.dflt : null;
                    if (target != null && node.version >= Opcodes.V1_6) {
                        switches++;
                        assertThat(operandsAt(insn.getNext()))
                                .as("%s in %s", method.name, program)
                                .isLessThanOrEqualTo(operandsAt(target));
                    }
                }
            }
        }
        assertThat(switches).isGreaterThan(200);
    }

    /** None in the dead code of a method that was kept. */
    private static int operandsAt(AbstractInsnNode place) {
        AbstractInsnNode node = place;
        while (node != null && !(node instanceof FrameNode)) {
            node = node.getNext();
        }
        return node == null || node.getNext().getOpcode() == Opcodes.NOP ? 0 : ((FrameNode) node).stack.size();
    }
}
