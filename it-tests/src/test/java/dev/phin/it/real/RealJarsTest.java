package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Report;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import dev.phin.it.rig.SecondOpinion;
import dev.phin.it.rig.Workload;
import dev.phin.pass.Pass;
import dev.phin.pipeline.Passes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Libraries from old and new javac, ECJ, Kotlin, Scala, Groovy and Clojure, optimized, verified and run. */
class RealJarsTest {
    static final List<Workload> WORKLOADS = Stream.of(
                    "BeanShell", "Mvel", "Emf", "Markdown", "SprayJson", "Gmetrics", "Clojure")
            .map(Workload::named)
            .toList();

    private static final Map<Workload, Run> DEFAULT = new HashMap<>();
    private static final Map<Workload, Run> BOLDEST = new HashMap<>();

    private record Run(Library input, Path output, Report report) {
        static Run of(Library input, Options.Builder options, String name) throws IOException {
            Path output = Folders.fresh("jars/" + name + "/" + input)
                    .resolve(input.jar().getFileName());
            options.classPath(input.dependencies()).stripSignatures(true);
            return new Run(input, output, Mode.optimize(options, input.jar(), output));
        }

        Library optimized() {
            return input.withJar(output);
        }
    }

    @BeforeAll
    static void optimize() throws IOException {
        Maven.fetch(WORKLOADS.stream().map(Workload::library).toList());
        for (Workload workload : WORKLOADS) {
            Library library = Maven.fetch(workload.library());
            DEFAULT.put(workload, Run.of(library, Options.builder().threads(4), "default"));
            BOLDEST.put(workload, Run.of(library.alone(), Mode.SPLIT.options().preset(Preset.SIZE), "boldest"));
        }
    }

    @ParameterizedTest
    @FieldSource("WORKLOADS")
    void linksAndRunsTheSame(Workload workload) throws IOException {
        Library original = DEFAULT.get(workload).input();
        Linking linking = Linking.of(Jdk.RUNNING, original);
        assertThat(linking.linked()).isGreaterThan(linking.verdicts().size() * 9L / 10);
        Set<String> rejected = SecondOpinion.rejected(original.classPath());
        String answer = workload.answer(Jdk.RUNNING, original);
        for (Run run : List.of(DEFAULT.get(workload), BOLDEST.get(workload))) {
            Linking.of(Jdk.RUNNING, original.withJar(run.output())).assertNoWorseThan(linking);
            assertThat(SecondOpinion.rejected(original.withJar(run.output()).classPath()))
                    .isSubsetOf(rejected);
            assertThat(workload.answer(Jdk.RUNNING, original.withJar(run.output())))
                    .isEqualTo(answer);
        }
    }

    @ParameterizedTest
    @FieldSource("WORKLOADS")
    void codeShrinks(Workload workload) {
        Report.Totals totals = DEFAULT.get(workload).report().totals();
        assertThat(totals.codeAfter()).isLessThan(totals.codeBefore());
    }

    @ParameterizedTest
    @FieldSource("WORKLOADS")
    void oneThreadWritesTheSameBytes(Workload workload) throws IOException {
        Run several = DEFAULT.get(workload);
        Run one = Run.of(several.input(), Options.builder().threads(1), "one-thread");
        assertThat(one.output()).hasSameBinaryContentAs(several.output());
    }

    @ParameterizedTest
    @FieldSource("WORKLOADS")
    void aSecondRunGrowsNothing(Workload workload) throws IOException {
        Run second = Run.of(DEFAULT.get(workload).optimized(), Options.builder(), "again");
        Report.Totals totals = second.report().totals();
        assertThat(totals.codeAfter()).isLessThanOrEqualTo(totals.codeBefore());
        assertThat(totals.classBytesAfter()).isLessThanOrEqualTo(totals.classBytesBefore());
        assertThat(Files.size(second.output()))
                .isLessThanOrEqualTo(Files.size(second.input().jar()));
    }

    @Test
    void everyPassFires() {
        Passes passes = new Passes(List.of());
        assertThat(passesThatFired(DEFAULT)).contains("hoist", "sink", "split").containsAll(passes.preset(false));
        assertThat(passesThatFired(BOLDEST))
                .containsAll(passes.all().stream().map(Pass::name).toList());
    }

    private static Set<String> passesThatFired(Map<Workload, Run> runs) {
        Set<String> fired = new TreeSet<>();
        runs.values().forEach(run -> fired.addAll(run.report().passes().keySet()));
        return fired;
    }
}
