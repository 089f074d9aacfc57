package dev.phin.cli;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.archive.ClassPath;
import dev.phin.pass.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that runs the optimizer. */
@SuppressWarnings("NullAway.Init")
final class EngineOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = {"-cp", "--classpath", "--class-path"},
            order = 10,
            paramLabel = "PATH",
            description = "Dependencies, as for java; dir/* stands for the jars in dir. Optional.")
    List<String> classPath = new ArrayList<>();

    @Option(names = "--jdk", order = 11, paramLabel = "HOME", description = "The oldest JDK that the code will run on.")
    @Nullable
    Path jdk;

    @Option(
            names = "--preset",
            order = 12,
            paramLabel = "default|size|split",
            description =
                    "size gives up exact lines and the names of locals, for fewer bytes. split changes only methods over the limit.")
    Preset preset = Preset.DEFAULT;

    @Option(
            names = "--passes",
            order = 13,
            paramLabel = "A,B|none",
            description = "Run these passes, in this order, in place of the preset's.")
    List<String> passes = new ArrayList<>();

    @Option(names = "--disable", order = 14, paramLabel = "A,B", description = "Leave these passes out.")
    List<String> disabled = new ArrayList<>();

    @Option(
            names = "--include",
            order = 16,
            paramLabel = "GLOB",
            description = "Work only on this package, class, method or jar: com.acme, com.acme.*Parser, "
                    + "Lexer#next, acme-*.jar. Repeatable.")
    List<String> includes = new ArrayList<>();

    @Option(
            names = "--exclude",
            order = 17,
            paramLabel = "GLOB",
            description = "Leave this package, class, method or jar as it is. Repeatable.")
    List<String> excludes = new ArrayList<>();

    @Option(
            names = "--split-limit",
            order = 18,
            paramLabel = "N",
            description = "The most bytes of code for a method. Default: 8000, the most that HotSpot compiles.")
    int splitLimit = Policy.HOTSPOT_LIMIT;

    @Option(names = "--threads", order = 19, paramLabel = "N", description = "Default: one for each processor.")
    int threads = Runtime.getRuntime().availableProcessors();

    @Mixin
    PassPath passPath = new PassPath();

    Options.Builder builder() throws IOException {
        List<Path> paths = new ArrayList<>();
        for (String path : classPath) {
            paths.addAll(ClassPath.parse(path));
        }

        return Options.builder()
                .classPath(paths)
                .jdk(jdk)
                .preset(preset)
                .passes(passes.isEmpty() ? null : names(passes))
                .extraPasses(passPath.load())
                .disabledPasses(names(disabled))
                .includes(includes)
                .excludes(excludes)
                .splitLimit(splitLimit)
                .threads(threads);
    }

    /** An option that the optimizer rejects is a mistake of usage. */
    Optimizer optimizer(Options.Builder options) {
        try {
            return new Optimizer(options.build());
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
    }

    private static List<String> names(List<String> lists) {
        List<String> names = new ArrayList<>();
        for (String list : lists) {
            for (String name : list.split(",", -1)) {
                if (!name.isBlank()) {
                    names.add(name.strip());
                }
            }
        }
        return names;
    }
}
