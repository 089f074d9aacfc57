package dev.phin.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes small random changes to real classes. Most break them, and the rest make code that no compiler writes. */
public final class Mutator {
    private static final Object[] TYPES = {
        Opcodes.TOP,
        Opcodes.INTEGER,
        Opcodes.FLOAT,
        Opcodes.LONG,
        Opcodes.NULL,
        Opcodes.UNINITIALIZED_THIS,
        "java/lang/Object",
        "java/lang/String",
        "java/lang/Runnable",
        "java/io/Serializable",
        "java/lang/Throwable",
        "[I",
        "[Ljava/lang/Object;"
    };
    private static final int FIRST_CLASS = 6;

    private final Random random;

    public Mutator(long seed) {
        random = new Random(seed);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Changes one byte, more often after the pool than in it. */
    public byte[] damage(byte[] original) {
        byte[] bytes = original.clone();
        int from = random.nextInt(4) == 0 ? 0 : new ClassReader(original).header;
        int at = from + random.nextInt(bytes.length - from);
        bytes[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : bytes[at] + random.nextInt(7) - 3);
        return bytes;
    }

    /** Changes one method's code, and perhaps makes the class one of version 49, without frames. */
    public byte[] edit(byte[] original, boolean old) {
        ClassNode node = new ClassNode();
        new ClassReader(original).accept(node, old ? ClassReader.SKIP_FRAMES : ClassReader.EXPAND_FRAMES);
        node.version = old ? Opcodes.V1_5 : node.version;
        MethodNode method = pick(
                node.methods.stream().filter(m -> m.instructions.size() > 0).toList());
        method.maxStack += random.nextInt(3);
        edit(method);
        ClassWriter writer = new ClassWriter(0);
        try {
            node.accept(writer);
            return writer.toByteArray();
        } catch (IllegalStateException twoFramesAtOnePlace) {
            return original;
        }
    }

    private void edit(MethodNode method) {
        List<AbstractInsnNode> all = List.of(method.instructions.toArray());
        List<AbstractInsnNode> real =
                all.stream().filter(n -> n.getOpcode() >= 0).toList();
        List<LabelNode> labels = only(LabelNode.class, all);
        List<FrameNode> frames = only(FrameNode.class, all);
        AbstractInsnNode chosen = pick(real);
        switch (random.nextInt(9)) {
            case 0 -> method.instructions.remove(chosen);
            case 1 -> method.instructions.insertBefore(chosen, new InsnNode(Opcodes.POP + random.nextInt(9)));
            case 2 -> method.instructions.set(chosen, simpleInstruction());
            case 3 -> {
                List<VarInsnNode> accesses = only(VarInsnNode.class, all);
                if (!accesses.isEmpty()) {
                    pick(accesses).var = random.nextInt(method.maxLocals + 1);
                }
            }
            case 4 -> {
                List<JumpInsnNode> jumps = only(JumpInsnNode.class, all);
                if (!jumps.isEmpty()) {
                    pick(jumps).label = pick(jumps).label;
                }
            }
            case 5 -> {
                List<Object> types = frames.isEmpty() ? List.of() : pick(frames).local;
                if (!types.isEmpty()) {
                    types.set(random.nextInt(types.size()), TYPES[random.nextInt(TYPES.length)]);
                }
            }
            case 6 -> {
                String type = (String) TYPES[FIRST_CLASS + random.nextInt(TYPES.length - FIRST_CLASS)];
                method.instructions.insert(chosen, new TypeInsnNode(Opcodes.CHECKCAST, type));
            }
            case 7 -> {
                if (!method.tryCatchBlocks.isEmpty()) {
                    LabelNode handler = pick(method.tryCatchBlocks).handler;
                    method.tryCatchBlocks.add(0, new TryCatchBlockNode(pick(labels), pick(labels), handler, null));
                }
            }
            default -> {
                method.instructions.insertBefore(chosen, new InsnNode(Opcodes.ACONST_NULL));
                method.instructions.insertBefore(
                        chosen, new VarInsnNode(Opcodes.ASTORE, random.nextInt(method.maxLocals + 1)));
            }
        }
    }

    private InsnNode simpleInstruction() {
        int[][] ranges = {{0, 15}, {46, 53}, {79, 131}, {133, 152}, {172, 177}, {190, 191}, {194, 195}};
        int[] range = ranges[random.nextInt(ranges.length)];
        return new InsnNode(range[0] + random.nextInt(range[1] - range[0] + 1));
    }

    private static <T> List<T> only(Class<T> kind, List<AbstractInsnNode> nodes) {
        List<T> found = new ArrayList<>();
        nodes.stream().filter(kind::isInstance).forEach(node -> found.add(kind.cast(node)));
        return found;
    }
}
