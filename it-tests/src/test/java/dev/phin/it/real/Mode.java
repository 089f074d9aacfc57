package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Report;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The ways in which real code is optimized. Under self-check every method is written anew, smaller or not. */
enum Mode {
    ROUNDTRIP(Options.builder().selfCheck(true).passes(List.of())),
    DEFAULT(Options.builder().selfCheck(true)),
    SIZE(Options.builder().selfCheck(true).preset(Preset.SIZE)),
    SPLIT(Options.builder().selfCheck(true).splitLimit(100));

    /** The methods that may be kept as unsupported. */
    private static final Set<String> EXCUSED = Set.of(
            // Two classes meet whose common superclass only a missing optional dependency knows.
            "org/apache/axis/transport/http/CommonsHTTPSender.invoke",
            // Whether the old verifier loads a class depends on the order in which it walks the subroutines.
            "org/apache/catalina/util/ExtensionValidator.validateApplication");

    @SuppressWarnings("ImmutableEnumChecker")
    private final Options options;

    Mode(Options.Builder options) {
        this.options = options.stripSignatures(true).build();
    }

    /** All of them, or those that {@code -Dreal.modes=default,split} names. */
    static List<Mode> chosen() {
        String names = System.getProperty("real.modes", "").toUpperCase(Locale.ROOT);
        return names.isEmpty()
                ? List.of(values())
                : Stream.of(names.split(",")).map(Mode::valueOf).toList();
    }

    Options.Builder options() {
        return options.toBuilder();
    }

    /** Optimizes, and requires that no class or method was left alone for a poor reason. */
    static Report optimize(Options.Builder options, Path input, Path output) throws IOException {
        Report report = new Optimizer(options.build()).optimize(input, output);
        assertThat(report.problems()).as("classes that were copied").isEmpty();
        assertThat(report.methods().stream().filter(Mode::isFault).map(m -> m.pattern() + ": " + m.result().detail()))
                .as("methods that were kept")
                .isEmpty();
        return report;
    }

    private static boolean isFault(Report.Method method) {
        MethodResult result = method.result();
        boolean isExcused = EXCUSED.contains(method.owner() + "." + result.name())
                || result.detail().endsWith("attribute StackMap"); // frames for Java ME, which Phin does not write
        return result.outcome() == Outcome.ERROR || (result.outcome() == Outcome.UNSUPPORTED && !isExcused);
    }
}
