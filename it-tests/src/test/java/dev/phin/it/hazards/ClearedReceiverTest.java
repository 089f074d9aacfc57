package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ASTORE;

import dev.phin.api.Options;
import dev.phin.api.Preset;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Clojure clears {@code this}. Neither a helper nor its caller may then hold the object. */
class ClearedReceiverTest {
    @ParameterizedTest
    @ValueSource(ints = {20, 30, 40, 50, 60})
    void isCollectedAcrossHelpers(int limit) throws IOException, ReflectiveOperationException {
        byte[] original = clearingThis();
        assertThat(run(original)).isEqualTo("true true true");
        for (Preset preset : Preset.values()) {
            byte[] split = Classes.optimize(
                    original, Options.builder().selfCheck(true).preset(preset).splitLimit(limit));

            assertThat(run(split)).as(preset.name()).isEqualTo("true true true");
            assertThat(Classes.read(split).methods)
                    .filteredOn(Classes::isHelper)
                    .extracting(helper -> helper.name.substring(0, helper.name.indexOf('$')))
                    .contains("straight", "afterLoop", "inTry");
        }
    }

    private static Object run(byte[] bytes) throws ReflectiveOperationException {
        return Classes.load(bytes).getMethod("run").invoke(null);
    }

    private static byte[] clearingThis() throws IOException {
        ClassNode node = Classes.read(Build.ORIGINAL.bytes("Receiver"));
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode insn : method.instructions.toArray()) {
                if (insn instanceof MethodInsnNode call && call.name.equals("forgetThis")) {
                    method.instructions.insertBefore(call, new InsnNode(ACONST_NULL));
                    method.instructions.set(call, new VarInsnNode(ASTORE, 0));
                }
            }
        }
        return Classes.write(node, ClassWriter.COMPUTE_FRAMES);
    }
}
