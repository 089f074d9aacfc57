package dev.phin.it.files;

import static dev.phin.it.files.Samples.printer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.ColdJvm;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.ir.ClassUnit;
import dev.phin.pass.Observer;
import dev.phin.pass.Pass;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library, and the examples in its documentation. */
class LibraryTest {
    @TempDir
    Path folder;

    private String runExample(String name, Path... args) throws Exception {
        String source = Arrays.stream(
                        Files.readString(Path.of("../docs/library.md")).split("```(java)?"))
                .filter(block -> block.contains("public class " + name))
                .findFirst()
                .orElseThrow();
        Path file = Files.writeString(folder.resolve(name + ".java"), source);
        List<Object> command = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path"), file));
        command.addAll(List.of(args));
        return Run.java(command.toArray()).succeeds().out();
    }

    @Test
    void theArchiveExampleRuns() throws Exception {
        Path output = folder.resolve("out.jar");
        assertThat(runExample("OptimizeJar", Samples.app().write(folder.resolve("app.jar")), output))
                .contains("1 rewritten");
        assertThat(Run.java("-jar", output).succeeds().out()).isEqualTo("hello");
    }

    @Test
    void theBytesExampleRuns() throws Exception {
        assertThat(runExample("OptimizeBytes", Files.write(folder.resolve("A.class"), printer("A", "x"))))
                .containsPattern("Saved [1-9]\\d bytes");
    }

    @Test
    void theCheckExampleRuns() throws Exception {
        assertThat(runExample("CheckJar", Files.write(folder.resolve("A.class"), Samples.large("A", "f", 9001))))
                .isEqualToIgnoringNewLines("OVER A.f()V");
    }

    @Test
    void oneOptimizerServesManyThreadsAndLeavesItsInputAlone() {
        Optimizer optimizer = new Optimizer(Options.defaults());
        byte[] input = printer("a/Main", "hello");
        byte[] expected = optimizer.optimize(input).bytes();
        assertThat(IntStream.range(0, 200)
                        .parallel()
                        .mapToObj(i -> optimizer.optimize(input).bytes()))
                .allSatisfy(bytes -> assertThat(bytes).isEqualTo(expected));
        assertThat(input).isEqualTo(printer("a/Main", "hello")).hasSizeGreaterThan(expected.length);
    }

    @Test
    void anObserverHearsTheSameUnderSelfCheck() {
        List<String> heard = new ArrayList<>();
        Observer observer = new Observer() {
            @Override
            public void finished(Pass pass, ClassUnit unit) {
                heard.add(pass.name());
            }
        };
        Options.Builder options =
                Options.builder().passes(List.of("sccp", "dce")).observer(observer);
        new Optimizer(options.selfCheck(true).build()).optimize(printer("A", "x"));
        assertThat(heard).containsExactly("sccp", "dce");
    }

    @Test
    void aTunedJvmKeepsNoDirectiveAfterTheRun() throws Exception {
        Path app = Samples.app().write(folder.resolve("app.jar"));
        assertThat(Run.java("-cp", System.getProperty("java.class.path"), Tuned.class.getName(), app)
                        .succeeds()
                        .out())
                .isEqualTo("true false");
    }

    /** Prints whether a directive names Phin during a run, and after it. */
    static final class Tuned {
        private Tuned() {}

        static void main(String[] args) throws IOException {
            ColdJvm.tune();
            new Optimizer(Options.defaults()).check(List.of(Path.of(args[0])), (_, _) -> {
                for (int i = 0; i < 500 && !hasDirective(); i++) {
                    LockSupport.parkNanos(10_000_000);
                }
                IO.print(hasDirective() + " ");
            });
            IO.print(hasDirective());
        }

        private static boolean hasDirective() {
            try {
                ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
                return ManagementFactory.getPlatformMBeanServer()
                        .invoke(commands, "compilerDirectivesPrint", null, null)
                        .toString()
                        .contains("dev/phin");
            } catch (JMException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @Test
    void bytesThatAreNoClassComeBackWithAProblem() {
        byte[] input = {1, 2, 3};
        Optimizer.OptimizedClass result = new Optimizer(Options.defaults()).optimize(input);
        assertThat(result.bytes()).isSameAs(input);
        assertThat(result.report().problems()).hasSize(1);
    }
}
