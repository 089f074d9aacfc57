package dev.phin.engine;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads and writes a class through ASM. */
final class ClassFile {
    private final ClassNode node = new ClassNode();
    private final ClassReader reader;
    private final Map<MethodNode, Integer> positions = new IdentityHashMap<>();
    private int[] lengths;

    private ClassFile(byte[] bytes) {
        reader = new ClassReader(bytes);
        reader.accept(node, ClassReader.EXPAND_FRAMES);
        lengths = lengths(reader);
    }

    static ClassFile read(byte[] bytes) {
        return new ClassFile(bytes);
    }

    ClassNode node() {
        return node;
    }

    int codeLength(MethodNode method) {
        for (int i = positions.size(); i < node.methods.size(); i++) {
            positions.put(node.methods.get(i), i);
        }
        return lengths[Objects.requireNonNull(positions.get(method))];
    }

    byte[] write() {
        ClassWriter writer = new ClassWriter(reader, 0);
        writer.setComputeLimits(Integer.MAX_VALUE, Long.MAX_VALUE);
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode insn : method.instructions.toArray()) {
                if (insn instanceof FrameNode && (node.version & 0xffff) < 50) {
                    method.instructions.remove(insn);
                }
            }
        }
        node.accept(writer);
        byte[] bytes = writer.toByteArray();
        lengths = lengths(new ClassReader(bytes));
        return bytes;
    }

    private static int[] lengths(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
        int[] lengths = {};
        for (int table = 0; table < 2; table++) {
            lengths = new int[reader.readUnsignedShort(at)];
            at += 2;
            for (int i = 0; i < lengths.length; i++) {
                int attributes = reader.readUnsignedShort(at + 6);
                for (at += 8; attributes > 0; attributes--, at += 6 + reader.readInt(at + 2)) {
                    lengths[i] = reader.readUTF8(at, buffer).equals("Code") ? reader.readInt(at + 10) : lengths[i];
                }
            }
        }
        return lengths;
    }
}
