package dev.phin.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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
        Path home = findJdk(version);
        assumeTrue(home != null, "set JDK" + version + " to the home of a JDK " + version + " to run this test");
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

        String log = drive(home, folder, classes);

        assertThat(log).doesNotContain("COMPILE SKIPPED", "not compilable", "Monitor mismatch");
        for (String piece : pieces) {
            assertThat(log).as("C1").containsPattern(" [123] +\\Q" + piece + "\\E ");
            assertThat(log).as("C2").containsPattern(" 4 +\\Q" + piece + "\\E ");
        }
        for (String name : classes) {
            assertThat(log).as("on-stack replacement").containsPattern("%.* 4 +" + name + "::\\S+ @ ");
        }
    }

    private static String drive(Path home, Path folder, List<String> classes) throws Exception {
        Path own = Path.of(
                Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString()));
        command.addAll(FLAGS);
        command.addAll(List.of("-cp", folder + File.pathSeparator + own, Driver.class.getName()));
        command.addAll(classes);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String log = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(log).isZero();
        return log;
    }

    /** The one that a variable such as {@code JDK25} names, or one installed beside the running one. */
    private static Path findJdk(int version) throws IOException {
        String named = System.getenv("JDK" + version);
        if (named != null) {
            return Path.of(named);
        }
        try (Stream<Path> beside =
                Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            for (Path home : beside.sorted().toList()) {
                Path release = home.resolve("release");
                if (Files.exists(release) && Files.readString(release).contains("JAVA_VERSION=\"" + version)) {
                    return home;
                }
            }
        }
        return null;
    }

    /** One long run, which only on-stack replacement can speed up, and then many short ones. */
    public static final class Driver {
        private Driver() {}

        public static void main(String[] classes) throws ReflectiveOperationException {
            for (String name : classes) {
                var run = Class.forName(name).getMethod("run", int.class);
                run.invoke(null, 100_000);
                for (int i = 0; i < 5000; i++) {
                    run.invoke(null, 3);
                }
            }
        }
    }
}
