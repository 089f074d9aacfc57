package dev.phin.it.bench;

import com.sun.management.ThreadMXBean;
import dev.phin.api.Job;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Report;
import dev.phin.engine.Outcome;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Sources;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;

/** How the optimizer's work grows when its input is ten times as large. Other load hardly disturbs what it measures. */
final class Growth {
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final long MEASURE_NANOS = 300_000_000;

    /** Both sizes must get the same passes: so the first two split nothing, and the third splits all. */
    private static final List<Options.Builder> SETTINGS = List.of(
            Options.builder().splitLimit(65_535),
            Options.builder().splitLimit(65_535).preset(Preset.SIZE),
            Options.builder().splitLimit(200));

    private record Cost(long nanos, long bytes) {
        Cost minus(Cost other) {
            return new Cost(nanos - other.nanos, bytes - other.bytes);
        }
    }

    private Growth() {}

    static void run(Choice choice) throws IOException {
        List<Shape> shapes = choice.among(Shape.ALL).pick(Shape.ALL);
        Table table = new Table("Grows in", "From", "Input", "Frames", "Default", "Size preset", "Splitting");
        for (Shape shape : shapes) {
            Path small = build(shape, shape.usual());
            Path large = build(shape, 10 * shape.usual());
            List<Object> row = new ArrayList<>(List.of(shape.name(), shape.usual()));
            row.add(Table.format("%.1fx", (double) Files.size(large) / Files.size(small)));
            long frames = frameTypes(small);
            row.add(frames == 0 ? "" : Table.format("%.0fx", (double) frameTypes(large) / frames));
            for (Options.Builder options : SETTINGS) {
                Optimizer optimizer = new Optimizer(options.threads(1).build());
                Cost after = measure(optimizer, large); // first, because it warms the JVM up the most
                Cost before = measure(optimizer, small);
                row.add(Table.format(
                        "%.0fx time (%,d ms), %.0fx memory",
                        (double) after.nanos / before.nanos,
                        after.nanos / 1_000_000,
                        (double) after.bytes / before.bytes));
            }
            table.row(row);
        }
    }

    /** A class file, or a jar if the shape has many classes. */
    private static Path build(Shape shape, int size) throws IOException {
        Path folder = Folders.fresh("growth/" + shape.name() + "-" + size);
        Path source =
                Files.writeString(folder.resolve("Sample.java"), shape.source().apply(size));
        Path classes = Sources.compile(17, List.of(), List.of(source), folder.resolve("classes"));
        if (Files.exists(classes.resolve("Sample.class"))) {
            return classes.resolve("Sample.class");
        }
        Path jar = folder.resolve("sample.jar");
        Jdk.RUNNING.tool("jar", "cf", jar, "-C", classes, ".").output();
        return jar;
    }

    /** How many types the frames of a class file list, once they are spelled out. */
    private static long frameTypes(Path input) throws IOException {
        ClassNode node = new ClassNode();
        if (input.toString().endsWith(".class")) {
            new ClassReader(Files.readAllBytes(input)).accept(node, ClassReader.EXPAND_FRAMES);
        }
        return node.methods.stream()
                .flatMap(method -> Stream.of(method.instructions.toArray()))
                .mapToLong(insn -> insn instanceof FrameNode frame ? frame.local.size() + frame.stack.size() : 0)
                .sum();
    }

    /** The least of several runs. */
    private static Cost measure(Optimizer optimizer, Path input) throws IOException {
        byte[] file = Files.readAllBytes(input);
        long nanos = Long.MAX_VALUE;
        long bytes = Long.MAX_VALUE;
        for (long runs = 0; runs < 3 || runs * nanos < MEASURE_NANOS; runs++) {
            Map<Long, Cost> before = costByThread();
            Map<Long, Cost> after = new HashMap<>();
            Report report = input.toString().endsWith(".class")
                    ? optimizer.optimize(file).report()
                    : optimizer.optimize(List.of(new Job(input, input.resolveSibling("out.jar"))), (done, all) -> {
                        if (done == all) { // the worker is about to end
                            after.putAll(costByThread());
                        }
                    });
            after.putAll(costByThread());
            before.keySet().retainAll(after.keySet());
            Cost cost = sum(after.values()).minus(sum(before.values()));
            nanos = Math.min(nanos, cost.nanos);
            bytes = Math.min(bytes, cost.bytes);
            if (!report.problems().isEmpty() || report.count(Outcome.ERROR) + report.count(Outcome.UNSUPPORTED) > 0) {
                throw new IllegalStateException(
                        "Phin gave up on " + input + ": " + report.problems() + report.methods());
            }
        }
        return new Cost(nanos, bytes);
    }

    private static Map<Long, Cost> costByThread() {
        Map<Long, Cost> costs = new HashMap<>();
        for (long id : THREAD.getAllThreadIds()) {
            costs.put(id, new Cost(THREAD.getThreadCpuTime(id), THREAD.getThreadAllocatedBytes(id)));
        }
        costs.values().removeIf(cost -> cost.nanos < 0 || cost.bytes < 0); // it ended meanwhile
        return costs;
    }

    private static Cost sum(Collection<Cost> costs) {
        return new Cost(
                costs.stream().mapToLong(Cost::nanos).sum(),
                costs.stream().mapToLong(Cost::bytes).sum());
    }
}
