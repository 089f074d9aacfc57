package dev.phin.it.bench;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.it.rig.Folders;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.List;

/** What more threads gain in a warm JVM, and how much work stays on the one that writes. */
final class Scaling {
    private static final int ROUNDS = 3;
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    private record Timing(double seconds, double callerSeconds) {}

    private Scaling() {}

    static void run(Choice choice) throws IOException {
        List<Sample> samples = List.of(Sample.MID, Sample.BOOT);
        choice.among(samples);
        Table table = new Table("Input", "Threads", "Time", "Speed-up", "Serial work");
        for (Sample sample : choice.pick(samples)) {
            Path jar = sample.fetch().jar();
            Timing alone = best(jar, 1);
            for (int threads = 1; threads <= Runtime.getRuntime().availableProcessors(); threads *= 2) {
                Timing timing = threads == 1 ? alone : best(jar, threads);
                table.row(
                        sample,
                        threads,
                        List.of(
                                Table.format("%.2f s", timing.seconds),
                                Table.format("%.2fx", alone.seconds / timing.seconds),
                                Table.format("%.1f%%", 100 * timing.callerSeconds / alone.seconds)));
            }
        }
    }

    private static Timing best(Path jar, int threads) throws IOException {
        Optimizer optimizer = new Optimizer(Options.builder().threads(threads).build());
        Timing best = new Timing(Double.MAX_VALUE, 0);
        for (int round = 0; round < ROUNDS; round++) {
            Path output = Folders.fresh("threads").resolve(jar.getFileName());
            long caller = CLOCK.getCurrentThreadCpuTime();
            long start = System.nanoTime();
            optimizer.optimize(jar, output);
            double seconds = (System.nanoTime() - start) / 1e9;
            if (seconds < best.seconds) {
                best = new Timing(seconds, (CLOCK.getCurrentThreadCpuTime() - caller) / 1e9);
            }
        }
        return best;
    }
}
