package dev.phin.cli;

import dev.phin.api.ShrinkOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a command needs to know to shrink. */
final class ShrinkingOptions {
    @Option(
            names = "--main",
            order = 4,
            paramLabel = "CLASS",
            description = "An entry point, besides what the manifest or module descriptor starts.")
    List<String> mainClasses = new ArrayList<>();

    @Option(
            names = "--own",
            order = 4,
            paramLabel = "GLOB",
            description = "The application's own code, where Phin's choice is wrong.")
    List<String> own = new ArrayList<>();

    @Option(
            names = "--keep",
            order = 5,
            paramLabel = "GLOB",
            description = "More to keep, in the patterns of --include.")
    List<String> keep = new ArrayList<>();

    @Option(
            names = "--rules",
            order = 5,
            paramLabel = "FILE",
            description = "Keep rules in ProGuard's syntax. Those that the jars ship are read anyway.")
    List<Path> rules = new ArrayList<>();

    @Option(
            names = "--loaded",
            order = 6,
            paramLabel = "FILE",
            description = "A JVM's list of loaded classes, which stay whole.")
    List<Path> loaded = new ArrayList<>();

    @Option(names = "--why", order = 7, paramLabel = "GLOB", description = "Print why each match stays.")
    List<String> why = new ArrayList<>();

    @Option(
            names = "--platform",
            order = 8,
            paramLabel = "OS-ARCH",
            description = "Remove the native libraries of other platforms.")
    List<String> platforms = new ArrayList<>();

    @Option(names = "--rename", order = 9, description = "Shorten the names that the program cannot observe.")
    boolean rename;

    @Option(
            names = "--mapping",
            order = 9,
            paramLabel = "FILE",
            description = "Where --rename writes its mapping. Default: beside the output, ending in .mapping.")
    @Nullable
    Path mapping;

    @Option(
            names = "--rules-only",
            order = 9,
            description = "Infer no more than ProGuard and R8 do, and shrink the application's own code too.")
    boolean rulesOnly;

    boolean isGiven(Terminal terminal) {
        return Objects.requireNonNull(terminal.command.mixins().get("shrinking")).options().stream()
                .anyMatch(option -> !option.originalStringValues().isEmpty());
    }

    ShrinkOptions build(Terminal terminal) {
        try {
            return ShrinkOptions.builder()
                    .mainClasses(mainClasses)
                    .own(own)
                    .keep(keep)
                    .rules(rules)
                    .loaded(loaded)
                    .why(why)
                    .platforms(platforms)
                    .rename(rename)
                    .mapping(mapping)
                    .rulesOnly(rulesOnly)
                    .build();
        } catch (IllegalArgumentException e) {
            throw terminal.misuse(String.valueOf(e.getMessage()));
        }
    }
}
