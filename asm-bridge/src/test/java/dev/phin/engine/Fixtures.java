package dev.phin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.ToolProvider;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.util.Printer;

/** Compiles a source file with javac, optimizes the class, and spells its methods. */
final class Fixtures {
    private static final List<String> OF_OBJECT =
            List.of("equals", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

    private Fixtures() {}

    static byte[] compile(Path folder, String name, String source) throws IOException {
        Path file = Files.writeString(folder.resolve(name + ".java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-g", "-proc:none", file.toString()))
                .isZero();
        return Files.readAllBytes(folder.resolve(name + ".class"));
    }

    static ClassResult optimize(byte[] bytes, boolean selfCheck, Pass... passes) {
        return optimize(bytes, selfCheck, false, passes);
    }

    static ClassResult optimize(byte[] bytes, boolean selfCheck, boolean forSize, Pass... passes) {
        Settings settings = new Settings(
                new Pipeline(List.of(passes)), forSize, Policy.HOTSPOT_LIMIT, selfCheck, (owner, name, type) -> true);
        return new ClassOptimizer(settings, new ClassIndex(name -> List.of(), name -> List.of())).optimize(bytes);
    }

    static ClassNode read(byte[] bytes) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        return node;
    }

    static String spell(MethodNode method) {
        List<String> words = new ArrayList<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn.getOpcode() >= 0) {
                String slot = insn instanceof VarInsnNode access ? "_" + access.var : "";
                // Releases of javac differ in how they call a method of Object on an interface.
                boolean isOfObject = insn instanceof MethodInsnNode call && OF_OBJECT.contains(call.name);
                int opcode = isOfObject ? Opcodes.INVOKEVIRTUAL : insn.getOpcode();
                words.add(Printer.OPCODES[opcode].toLowerCase(Locale.ROOT) + slot);
            }
        }
        return String.join(" ", words);
    }
}
