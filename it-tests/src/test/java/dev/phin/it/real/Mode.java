package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Report;
import dev.phin.engine.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The ways in which real code is optimized. Under self-check every method is written anew, smaller or not. */
enum Mode {
    ROUNDTRIP(Options.builder().selfCheck(true).passes(List.of())),
    DEFAULT(Options.builder().selfCheck(true)),
    SIZE(Options.builder().selfCheck(true).preset(Preset.SIZE)),
    SPLIT(Options.builder().selfCheck(true).splitLimit(100));

    /** Two classes meet in it whose common superclass only a missing optional dependency knows. */
    static final String UNLIFTABLE = "org.apache.axis.transport.http.CommonsHTTPSender.invoke";

    /** The good reasons to keep a method as unsupported, as parts of its name or of what the report says. */
    private static final List<String> EXCUSES = List.of(

            // What the verifier of old classes loads depends on the order in which it meets them.
            "in another order, its code might load", UNLIFTABLE);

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
        assertThat(report.methods().stream().filter(Mode::isFault).map(Mode::describe))
                .as("methods that were kept")
                .isEmpty();
        return report;
    }

    private static boolean isFault(Report.Method method) {
        Outcome outcome = method.result().outcome();
        return outcome == Outcome.ERROR
                || (outcome == Outcome.UNSUPPORTED && EXCUSES.stream().noneMatch(describe(method)::contains));
    }

    private static String describe(Report.Method method) {
        return method.pattern() + ": " + method.result().detail();
    }
}
