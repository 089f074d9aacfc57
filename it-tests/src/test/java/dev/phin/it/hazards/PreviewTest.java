package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Report;
import dev.phin.engine.Outcome;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Sources;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A class that uses preview features, and starts from an instance method. */
class PreviewTest {
    private static final Path CLASSES = Sources.compile(
            Jdk.RUNNING.version(),
            List.of(),
            List.of(Folders.RESOURCES.resolve("probes/Preview.java")),
            Folders.fresh("classes/preview"),
            "--enable-preview");

    @ParameterizedTest
    @MethodSource("dev.phin.it.hazards.Build#optimized")
    void isRewrittenAndStaysAPreview(Build build, @TempDir Path output) throws IOException {
        Report report = new Optimizer(build.options.toBuilder().selfCheck(true).build()).optimize(CLASSES, output);

        assertThat(report.count(Outcome.REWRITTEN) + report.count(Outcome.SPLIT))
                .isEqualTo(3);
        assertThat(ClassFile.of().parse(output.resolve("Preview.class")).minorVersion())
                .isEqualTo(ClassFile.PREVIEW_MINOR_VERSION);
        assertThat(Jdk.RUNNING
                        .quickJava("--enable-preview", "-cp", output, "Preview")
                        .output())
                .isEqualTo("zero;byte 5;int -5;long 1099511627776;");
    }
}
