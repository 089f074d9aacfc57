package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.engine.Outcome;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads, writes and loads single classes. */
final class Classes {
    private Classes() {}

    static ClassNode read(byte[] bytes) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, ClassReader.EXPAND_FRAMES);
        return node;
    }

    static byte[] write(ClassNode node, int flags) {
        ClassWriter writer = new ClassWriter(flags);
        node.accept(writer);
        return writer.toByteArray();
    }

    static MethodNode method(ClassNode node, String name) {
        return node.methods.stream()
                .filter(method -> method.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    static Stream<AbstractInsnNode> instructions(MethodNode method) {
        return Stream.of(method.instructions.toArray()).filter(insn -> insn.getOpcode() >= 0);
    }

    static boolean isHelper(MethodNode method) {
        return method.name.contains("$phin$");
    }

    /** Requires that the class could be read. */
    static byte[] optimize(byte[] bytes, Options.Builder options) {
        Optimizer.OptimizedClass result = new Optimizer(options.build()).optimize(bytes);
        assertThat(result.report().problems()).isEmpty();
        assertThat(result.report().count(Outcome.ERROR)).isZero();
        return result.bytes();
    }

    /** Has the JVM verify and initialize it. */
    static Class<?> load(byte[] bytes) throws ClassNotFoundException {
        ClassLoader loader = new ClassLoader(Classes.class.getClassLoader()) {
            {
                defineClass(null, bytes, 0, bytes.length);
            }
        };
        return Class.forName(new ClassReader(bytes).getClassName().replace('/', '.'), true, loader);
    }
}
