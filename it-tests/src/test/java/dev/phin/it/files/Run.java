package dev.phin.it.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How a command ended. */
public record Run(int exit, String out, String err) {

    /** Runs Phin's command line in this JVM. */
    public static Run phin(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.run(
                new PrintWriter(out), new PrintWriter(err), strings(args).toArray(String[]::new));
        return new Run(exit, out.toString(), err.toString());
    }

    public static Run java(Object... args) throws IOException, InterruptedException {
        return of(tool("java", args));
    }

    /** The command that starts a main class of these tests or of Phin. */
    static List<String> forked(String jvmOption, Class<?> main, Object... args) {
        List<String> command = tool(
                "java",
                jvmOption,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        command.addAll(strings(args));
        return command;
    }

    public static List<String> tool(String name, Object... args) {
        List<String> command = new ArrayList<>(strings(Path.of(System.getProperty("java.home"), "bin", name)));
        command.addAll(strings(args));
        return command;
    }

    /** For commands that write little to standard error. */
    public static Run of(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).start();
        process.getOutputStream().close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), out, err);
    }

    private static List<String> strings(Object... args) {
        return Stream.of(args).map(String::valueOf).toList();
    }

    public Run succeeds() {
        assertThat(exit).as(err).isZero();
        return this;
    }

    /** It fails with one line that holds all these parts. */
    public void failsWith(String... parts) {
        assertThat(exit).as(err).isEqualTo(1);
        assertThat(err).startsWith("phin: ").hasLineCount(1).contains(parts);
    }
}
