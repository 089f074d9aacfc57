package dev.phin.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.Jdk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A method that HotSpot refuses to compile still runs right, so this asks the compiler. */
class CompilerTest {
    private static final int PROGRAMS = Integer.getInteger("compiled.programs", 30);
    private static final Pattern COMPILATION = Pattern.compile("sample\\.Sample::<?(\\w+)");

    @Test
    void c1CompilesWhatItCompiled() {
        String log = Jdk.RUNNING
                .quickJava("-Xcomp", "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,sample.*::*")
                .with("-XX:+PrintCompilation", "-XX:-Inline", "-cp", System.getProperty("java.class.path"))
                .with(CompilerTest.class.getName(), PROGRAMS)
                .in(Path.of("").toAbsolutePath())
                .output();

        Set<String> refusedBefore = new HashSet<>();
        List<String> refusedAfter = new ArrayList<>();
        String heading = "";
        int compilations = 0;
        for (String line : log.lines().toList()) {
            Matcher method = COMPILATION.matcher(line);
            if (line.startsWith("before") || line.startsWith("after")) {
                heading = line;
            } else if (method.find()) {
                compilations++;
                String name = heading.replace("before", "after") + method.group(1);
                boolean isRefused = line.contains("COMPILE SKIPPED");
                if (isRefused && heading.startsWith("before")) {
                    refusedBefore.add(name);
                } else if (isRefused && !refusedBefore.contains(name)) {
                    refusedAfter.add(heading + ": " + line);
                }
            }
        }
        assertThat(compilations).isGreaterThan(40 * PROGRAMS);
        assertThat(refusedBefore)
                .as("the generator writes handlers that C1 refuses")
                .isNotEmpty();
        assertThat(refusedAfter).isEmpty();
    }

    /** Runs each version of each program under a heading. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        for (int seed = 0; seed < Integer.parseInt(arguments[0]); seed++) {
            Program program = Program.of(seed);
            Sample sample = program.sample();
            run("before " + seed, sample.bytes(), sample);
            run(
                    "after " + seed,
                    program.configuration().optimize(sample.bytes()).bytes(),
                    sample);
        }
    }

    private static void run(String heading, byte[] bytes, Sample sample) throws ReflectiveOperationException {
        System.out.println(heading);
        Execution execution = new Execution(bytes, false);
        for (Sample.Entry entry : sample.entries) {
            execution.run(entry);
        }
    }
}
