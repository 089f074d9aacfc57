package dev.phin.it.bench;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.RealApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** How long shrinking takes, what it leaves, and how long the whole application then takes to start and do its job. */
final class Shrinking {
    private static final int RUNS = 5;
    private static final Command PHIN = Command.of(Folders.ROOT.resolve("phin"), "shrink");

    private Shrinking() {}

    static void run(Choice choice) throws IOException {
        choice.among(RealApplication.NAMES);
        Table table = new Table("Application", "Options", "Jars", "Left", "Phin's time", "Run before", "Run after");
        for (String name : choice.pick(RealApplication.NAMES)) {
            RealApplication original = RealApplication.build(name);
            double before = fastest(original);
            for (List<String> options : List.of(List.<String>of(), List.of("--preset", "size", "--rename"))) {
                Path folder = original.outputFolder();
                double shrinking = seconds(PHIN.with(original.jars(), "-o", folder, options));
                RealApplication shrunk = original.in(folder);
                table.row(
                        name,
                        options.isEmpty() ? "none" : "size, rename",
                        List.of(
                                Table.format("%.1f MB", original.size() / 1e6),
                                Table.format("%.0f%%", 100.0 * shrunk.size() / original.size()),
                                Table.format("%.1f s", shrinking),
                                Table.format("%.2f s", before),
                                Table.format("%.2f s", fastest(shrunk))));
            }
        }
    }

    private static double fastest(RealApplication application) {
        return IntStream.range(0, RUNS)
                .mapToDouble(_ -> seconds(application.command()))
                .min()
                .orElseThrow();
    }

    private static double seconds(Command command) {
        long start = System.nanoTime();
        command.output();
        return (System.nanoTime() - start) / 1e9;
    }
}
