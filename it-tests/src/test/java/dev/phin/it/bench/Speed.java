package dev.phin.it.bench;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The wall time and peak memory of whole commands, each in a new JVM. */
final class Speed {
    private static final int RUNS = 3;
    private static final int CHECK_FOUND_SOME = 3;

    /** No further run starts once a row has taken this long. */
    private static final double ENOUGH_SECONDS = 2.5;

    private Speed() {}

    static void run(Choice choice) throws IOException {
        List<Sample> samples = List.of(Sample.values());
        choice.among(samples, Task.ALL);
        Table table = new Table("Input", "Command", "Time", "Peak memory", "Code saved", "Zipped classes saved");
        for (Sample sample : choice.pick(samples)) {
            List<Task> tasks = choice.pick(Task.ALL).stream()
                    .filter(task -> task.usual().contains(sample) || (choice.has(task) && choice.has(sample)))
                    .toList();
            if (!tasks.isEmpty()) {
                Library input = sample.fetch();
                Weight weight = Weight.of(input.jar());
                for (Task task : tasks) {
                    table.row(sample, task, measure(task, input, weight));
                }
            }
        }
    }

    private static List<String> measure(Task task, Library input, Weight before) throws IOException {
        double best = Double.MAX_VALUE;
        long kilobytes = 0;
        Path output = input.jar();
        double spent = 0;
        for (int run = 0; run < RUNS && (spent < ENOUGH_SECONDS || task.isSubtracted()); run++) {
            output = Folders.fresh("speed/run").resolve(input.jar().getFileName());
            Command command = task.setup().prepare(input, output);
            Path usage = output.resolveSibling("usage.txt");
            Command.Result result = Command.of("time", "--quiet", "--format=%e %M", "--output=" + usage)
                    .with(command.words())
                    .in(command.folder())
                    .run();
            if (result.exit() != 0 && result.exit() != CHECK_FOUND_SOME) {
                throw new IllegalStateException(task + " failed:\n" + result.output());
            }
            String[] figures = Files.readString(usage).strip().split(" ", -1);
            double seconds = Double.parseDouble(figures[0]);
            spent += seconds;
            if (seconds < best) {
                best = seconds;
                kilobytes = Long.parseLong(figures[1]);
            }
        }
        Optional<Weight> after = Files.exists(output) ? Optional.of(Weight.of(output)) : Optional.empty();
        return List.of(
                Table.format("%.2f s", best),
                Table.format("%,d MB", kilobytes / 1024),
                after.map(weight -> saved(before.code(), weight.code())).orElse(""),
                after.map(weight -> saved(before.zipped(), weight.zipped())).orElse(""));
    }

    private static String saved(long before, long after) {
        return Table.format("%,d (%.1f%%)", before - after, 100.0 * (before - after) / before);
    }
}
