package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/** Every class of two JDKs, which then run on their own optimized modules. {@code -Dreal.jdks=25} picks one. */
class JdkIT {
    private static final Figures FIGURES = new Figures();

    /** What the untouched JDK gives. */
    private record Original(List<Path> modules, Linking linking, Map<String, String> compiled) {}

    private final Map<Jdk, Original> originals = new HashMap<>();

    @TestFactory
    List<DynamicTest> everyClassVerifiesAndJavacWritesTheSameBytes() {
        List<DynamicTest> tests = new ArrayList<>();
        for (String version : System.getProperty("real.jdks", "17,25").split(",", -1)) {
            for (Mode mode : Mode.chosen()) {
                tests.add(dynamicTest(
                        "JDK " + version + " " + mode, () -> check(Jdk.find(Integer.parseInt(version)), mode)));
            }
        }
        return tests;
    }

    private void check(Jdk jdk, Mode mode) throws IOException {
        Original original = originalOf(jdk);
        String run = jdk + " " + mode;
        Path folder = Folders.fresh("jdk/" + jdk.version() + "-" + mode);
        Command java = javaOf(jdk);
        List<Executable> optimizations = new ArrayList<>();
        for (Path module : original.modules()) {
            Path output = folder.resolve(module.getFileName());
            optimizations.add(() ->
                    FIGURES.add(run, Mode.optimize(mode.options().jdk(jdk.home()), module, output)));
            java = java.with("--patch-module", module.getFileName().toString().replace(".jar", "") + "=" + output);
        }
        assertAll(optimizations);

        Linking linking = Linking.ofPlatform(java, original.modules());
        linking.assertNoWorseThan(original.linking());
        FIGURES.add(run, linking);

        Path loads = folder.resolve("loads.log");
        assertThat(compile(
                        java.with("-Xlog:class+load:file=" + loads.getFileName())
                                .in(folder),
                        folder))
                .isEqualTo(original.compiled());
        assertThat(Files.readAllLines(loads))
                .anyMatch(line -> line.contains(" java.util.HashMap ") && line.contains("java.base.jar"))
                .anyMatch(line -> line.contains(" com.sun.tools.javac.jvm.Gen ") && line.contains("jdk.compiler.jar"));
    }

    private Original originalOf(Jdk jdk) throws IOException {
        if (!originals.containsKey(jdk)) {
            Path folder = Folders.fresh("jdk/" + jdk.version());
            List<Path> modules = extract(jdk, folder);
            originals.put(
                    jdk, new Original(modules, Linking.ofPlatform(javaOf(jdk), modules), compile(javaOf(jdk), folder)));
        }
        return originals.get(jdk);
    }

    private static Command javaOf(Jdk jdk) {
        return jdk.quickJava("--add-modules", "ALL-SYSTEM");
    }

    /** A jar of the classes of each module that has any. */
    private static List<Path> extract(Jdk jdk, Path folder) throws IOException {
        List<Path> jars = new ArrayList<>();
        try (FileSystem image = FileSystems.newFileSystem(
                        URI.create("jrt:/"), Map.of("java.home", jdk.home().toString()));
                Stream<Path> modules = Files.list(image.getPath("/modules"))) {
            for (Path module : modules.sorted().toList()) {
                Map<String, byte[]> classes = Contents.read(module);
                classes.keySet().removeIf(name -> !name.endsWith(".class") || name.equals("module-info.class"));
                if (!classes.isEmpty()) {
                    jars.add(Contents.writeJar(classes, folder.resolve(module.getFileName() + ".jar")));
                }
            }
        }
        return jars;
    }

    /** Has javac compile Phin's core. */
    private static Map<String, String> compile(Command java, Path folder) throws IOException {
        Path sources = Folders.ROOT.resolve("core/src/main/java");
        Path classes = folder.resolve("compiled");
        java.with("-m", "jdk.compiler/com.sun.tools.javac.Main", "-g", "-proc:none", "-encoding", "UTF-8")
                .with("-cp", System.getProperty("java.class.path"), "-d", classes)
                .with(Contents.read(sources).keySet().stream()
                        .map(sources::resolve)
                        .toList())
                .output();
        Map<String, String> compiled = Contents.digests(classes);
        assertThat(compiled).hasSizeGreaterThan(100);
        return compiled;
    }

    @AfterAll
    static void printFigures() {
        FIGURES.print();
    }
}
