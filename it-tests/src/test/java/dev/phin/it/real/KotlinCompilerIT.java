package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.cli.Main;
import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A very large jar fits a small heap, and still does its very intricate job. */
class KotlinCompilerIT {
    private final Path folder = Folders.fresh("kotlin");

    @Test
    void optimizedIn512MegabytesItCompilesToTheSameBytes() throws IOException {
        Library compiler = Maven.fetch("org.jetbrains.kotlin:kotlin-compiler-embeddable:2.5.0");
        Path optimized = folder.resolve("compiler.jar");
        System.out.print(Jdk.RUNNING
                .tool("java", "-Xmx512m", "-XX:+UseSerialGC", "-cp", System.getProperty("java.class.path"))
                .with(Main.class.getName(), "optimize", compiler.jar(), "-o", optimized, "--self-check")
                .with("--classpath", Command.classPath(compiler.dependencies()))
                .output());

        Linking linking = Linking.of(Jdk.RUNNING, compiler.withJar(optimized));
        linking.assertNoWorseThan(Linking.of(Jdk.RUNNING, compiler));
        System.out.println(linking.linked() + " classes link");
        assertThat(compile(compiler.withJar(optimized), "by-optimized"))
                .hasSizeGreaterThan(5)
                .isEqualTo(compile(compiler, "by-original"));
    }

    private Map<String, String> compile(Library compiler, String name) throws IOException {
        Path classes = folder.resolve(name);
        Jdk.RUNNING
                .quickJava("-cp", Command.classPath(compiler.classPath()), "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler")
                .with("-no-stdlib", "-no-reflect", "-cp", Command.classPath(compiler.dependencies()), "-d", classes)
                .with(Folders.RESOURCES.resolve("probes/Calculator.kt"))
                .output();
        return Contents.digests(classes);
    }
}
