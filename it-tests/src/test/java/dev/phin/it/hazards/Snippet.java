package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Report;
import dev.phin.engine.Outcome;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The classes of one source file, whose main class is {@code Main}. */
record Snippet(Path folder) {
    static Snippet compile(Path scratch, int release, String source, String... options) throws IOException {
        Path file = Files.writeString(scratch.resolve("Main.java"), source);
        return new Snippet(Sources.compile(release, List.of(), List.of(file), scratch.resolve("in"), options));
    }

    /** Against today's JDK, as a library is that tests the version before it uses a newer class. */
    static Snippet compileFor8(Path scratch, String source) throws IOException {
        Path file = Files.writeString(scratch.resolve("Main.java"), source);
        Path classes = scratch.resolve("in");
        Jdk.RUNNING
                .tool("javac", "-source", 8, "-target", 8, "-d", classes, file)
                .output();
        return new Snippet(classes);
    }

    Snippet optimize(Preset preset) throws IOException {
        return optimize(Options.builder().preset(preset));
    }

    Snippet optimize(Options.Builder options) throws IOException {
        Path output = Files.createTempDirectory(folder.getParent(), "out");
        Report report = new Optimizer(options.build()).optimize(folder, output);
        assertThat(report.problems()).isEmpty();
        assertThat(report.count(Outcome.ERROR)).isZero();
        return new Snippet(output);
    }

    String run(Jdk jdk) {
        return jdk.quickJava("-cp", folder, "Main").output();
    }

    byte[] bytes(String name) throws IOException {
        return Files.readAllBytes(folder.resolve(name + ".class"));
    }

    ClassNode type(String name) throws IOException {
        return Classes.read(bytes(name));
    }

    MethodNode method(String name) throws IOException {
        return Classes.method(type("Main"), name);
    }

    List<Integer> opcodes(String method) throws IOException {
        return Classes.instructions(method(method))
                .map(AbstractInsnNode::getOpcode)
                .toList();
    }

    /** The names of the methods that one of {@code Main} calls. */
    List<String> calls(String method) throws IOException {
        return Classes.instructions(method(method))
                .filter(MethodInsnNode.class::isInstance)
                .map(call -> ((MethodInsnNode) call).name)
                .toList();
    }
}
