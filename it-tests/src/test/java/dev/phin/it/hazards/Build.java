package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Report;
import dev.phin.engine.Outcome;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Sources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The programs under {@code hazards}, as javac wrote them or as Phin did. Each build is made and run once. */
enum Build {
    ORIGINAL(null),
    ROUNDTRIP(Options.builder().selfCheck(true).passes(List.of())),
    DEFAULT(Options.builder()),
    SIZE(Options.builder().selfCheck(true).preset(Preset.SIZE)),
    SPLIT(Options.builder().selfCheck(true).splitLimit(40)),
    SPLIT_LESS(Options.builder().selfCheck(true).splitLimit(90)),
    SPLIT_FOR_SIZE(Options.builder().selfCheck(true).preset(Preset.SIZE).splitLimit(60));

    /** The endless loop comes last, since it takes a processor. */
    static final List<String> PROGRAMS = List.of(
            "OptionalClasses",
            "Initialization",
            "LettingGo",
            "Callers",
            "CallSites",
            "Members",
            "Carriers",
            "Annotated",
            "Modern",
            "EndlessLoops");

    private static final Map<Build, Path> FOLDERS = new EnumMap<>(Build.class);
    private static final Map<Build, String> OUTPUTS = new EnumMap<>(Build.class);

    @SuppressWarnings("ImmutableEnumChecker")
    final Options options;

    Build(Options.Builder options) {
        this.options = options == null ? null : options.build();
    }

    static List<Build> optimized() {
        return List.of(values()).subList(1, values().length);
    }

    Path folder() {
        try {
            if (!FOLDERS.containsKey(this)) {
                FOLDERS.put(this, this == ORIGINAL ? compile() : optimize());
            }
            return FOLDERS.get(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What one program printed. */
    String output(String program) {
        String all = OUTPUTS.computeIfAbsent(
                this,
                build -> Jdk.RUNNING
                        .quickJava("-cp", folder(), "hazards.Main", PROGRAMS)
                        .output());
        return all.split("== " + program + "\\R", -1)[1].split("== ", -1)[0];
    }

    List<ClassNode> classes() throws IOException {
        List<ClassNode> classes = new ArrayList<>();
        for (Path file : list(folder().resolve("hazards"))) {
            classes.add(Classes.read(Files.readAllBytes(file)));
        }
        return classes;
    }

    MethodNode method(String owner, String name) throws IOException {
        return Classes.method(Classes.read(bytes(owner)), name);
    }

    byte[] bytes(String name) throws IOException {
        return Files.readAllBytes(folder().resolve("hazards/" + name + ".class"));
    }

    private static Path compile() throws IOException {
        Path classes = Folders.fresh("hazards/original");
        Sources.compile(25, List.of(), list(Folders.RESOURCES.resolve("hazards")), classes);
        for (Path file : list(classes.resolve("hazards"))) {
            if (file.getFileName().toString().contains("$Absent")) {
                Files.delete(file);
            }
        }
        return classes;
    }

    private Path optimize() throws IOException {
        Path output = Folders.fresh("hazards/" + name().toLowerCase(Locale.ROOT));
        Report report = new Optimizer(options).optimize(ORIGINAL.folder(), output);
        assertThat(report.problems()).isEmpty();
        assertThat(report.count(Outcome.ERROR) + report.count(Outcome.UNSUPPORTED))
                .isZero();
        return output;
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
