package dev.phin.it.splitter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Needs;
import dev.phin.it.rig.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Asks HotSpot itself whether it compiles what splitting makes. */
class CompiledPiecesTest {
    private static final List<Shape.Kind> KINDS = List.of(
            Shape.Kind.GUARDED_INTERPRETER,
            Shape.Kind.LOCKED_INTERPRETER,
            Shape.Kind.STATE_MACHINE,
            Shape.Kind.LOOP_NEST);

    private static final Path HEAT = Sources.compile(8, List.of(), "probes/Heat.java");

    /** Compiles in the foreground and early, so that the log does not depend on timing. */
    private static final List<String> FLAGS = List.of(
            "-Xbatch",
            "-XX:+PrintCompilation",
            "-Xlog:monitormismatch=info",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=compileonly,Generated*::*",
            "-XX:CompileCommand=dontinline,Generated*::*",
            "-XX:CompileThresholdScaling=0.05");

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    void everyPieceIsCompiledByBothCompilersAndLoopsAreEnteredInFlight(int version, @TempDir Path folder)
            throws Exception {
        Jdk jdk = Needs.jdk(version);
        List<String> pieces = new ArrayList<>();
        List<String> classes = new ArrayList<>();
        for (Shape.Kind kind : KINDS) {
            String name = "Generated" + kind;
            Shape shape = new Shape(kind, 170, kind == Shape.Kind.LOOP_NEST ? 36 : 4);
            byte[] bytes = MethodSplitterTest.write(0, out -> shape.generate(out, name, Opcodes.V17));
            Files.write(folder.resolve(name + ".class"), bytes);
            ClassNode node = new ClassNode();
            new ClassReader(bytes).accept(node, 0);
            assertThat(node.methods).hasSizeGreaterThan(1);
            node.methods.forEach(method -> pieces.add(name + "::" + method.name));
            classes.add(name);
        }

        String log = jdk.tool("java", FLAGS, "-cp", Command.classPath(List.of(folder, HEAT)), "Heat", classes)
                .output();

        assertThat(log).doesNotContain("COMPILE SKIPPED", "not compilable", "Monitor mismatch");
        for (String piece : pieces) {
            assertThat(log).as("C1").containsPattern(" [123] +\\Q" + piece + "\\E ");
            assertThat(log).as("C2").containsPattern(" 4 +\\Q" + piece + "\\E ");
        }
        for (String name : classes) {
            assertThat(log).as("on-stack replacement").containsPattern("%.* 4 +" + name + "::\\S+ @ ");
        }
    }
}
