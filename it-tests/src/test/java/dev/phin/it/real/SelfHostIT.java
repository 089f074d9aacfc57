package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.phin.api.Optimizer;
import dev.phin.cli.Main;
import dev.phin.ir.Function;
import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Maven;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Phin and ASM, optimized by Phin, pass Phin's unit tests and write the same bytes. */
class SelfHostIT {
    private static final List<String> MODULES = List.of("core", "asm-bridge", "cli");

    private static final List<Path> CLASS_PATH = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .toList();

    private final Map<String, Suite> originals = new HashMap<>();

    @TestFactory
    Stream<DynamicTest> optimizedPhinWorksTheSame() {
        return Mode.chosen().stream().map(mode -> dynamicTest(mode.name(), () -> check(mode)));
    }

    private void check(Mode mode) throws IOException, URISyntaxException {
        Path folder = Folders.fresh("self/" + mode);
        Set<Path> parts = new LinkedHashSet<>();
        for (Class<?> part : List.of(Function.class, Optimizer.class, Main.class, ClassReader.class, ClassNode.class)) {
            parts.add(Path.of(
                    part.getProtectionDomain().getCodeSource().getLocation().toURI()));
        }
        List<Path> optimized = new ArrayList<>();
        for (Path part : parts) {
            optimized.add(folder.resolve(optimized.size() + "-" + part.getFileName()));
            Mode.optimize(mode.options().classPath(CLASS_PATH), part, optimized.getLast());
        }
        CLASS_PATH.stream().filter(path -> !parts.contains(path)).forEach(optimized::add);

        assertThat(workOf(optimized, folder.resolve("by-optimized.jar")))
                .hasSameBinaryContentAs(workOf(CLASS_PATH, folder.resolve("by-original.jar")));
        for (String module : MODULES) {
            Suite original = originals.computeIfAbsent(module, key -> unitTests(CLASS_PATH, key));
            unitTests(optimized, module).assertPassesAllOf(original);
            System.out.println(module + " " + mode + ": " + original.passed().size() + " tests");
        }
    }

    private static Path workOf(List<Path> phin, Path output) {
        Jdk.RUNNING
                .quickJava("-cp", Command.classPath(phin), Main.class.getName(), "optimize", "-o", output)
                .with(
                        "--preset",
                        "size",
                        "--split-limit",
                        500,
                        Maven.fetch("org.mvel:mvel2:2.6.0.Final").jar())
                .output();
        return output;
    }

    private static Suite unitTests(List<Path> phin, String module) {
        Path folder = Folders.ROOT.resolve(module);
        return Suite.run(phin, folder.resolve("target/test-classes"), ".*Test", folder);
    }
}
