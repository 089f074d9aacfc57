package dev.phin.api;

import dev.phin.archive.Input;
import dev.phin.engine.ClassOptimizer;
import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodFilter;
import dev.phin.engine.Settings;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.pipeline.Passes;
import dev.phin.pipeline.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Optimizes class files, directories and archives. It holds nothing open, and any number of threads may share it.
 *
 * <p>A class that cannot be optimized is copied, and the report says why. Only under {@link Options#selfCheck} does an
 * error in a class become an exception, a {@link dev.phin.engine.SelfCheckException}.
 */
public final class Optimizer {
    private final Options options;
    private final Pipeline pipeline;
    private final @Nullable MethodFilter gate;
    private final @Nullable Path cache;

    /** Throws {@link IllegalArgumentException} if the options name a pass that does not exist. */
    public Optimizer(Options options) {
        this(options, null);
    }

    /** The gate is asked about each method that the options allow to change. */
    Optimizer(Options options, @Nullable MethodFilter gate) {
        this(options, gate, null);
    }

    private Optimizer(Options options, @Nullable MethodFilter gate, @Nullable Path cache) {
        this.cache = cache;
        this.options = options;
        this.gate = gate;
        Passes passes = new Passes(options.extraPasses());
        List<String> names = options.passes();
        pipeline = passes.pipeline(
                names == null ? passes.preset(options.preset() == Preset.SIZE) : names, options.disabledPasses());
    }

    /** An optimized class. The bytes are the very array that came in if nothing changed. */
    @SuppressWarnings("ArrayRecordComponent")
    public record OptimizedClass(byte[] bytes, Report report) {}

    public Options options() {
        return options;
    }

    /**
     * An optimizer that saves its results for the classes of archives in this directory, and reuses them while they
     * are what it would work out again. Any number of runs may share the directory, and it holds at most 1 GB.
     *
     * <p>Shrinking and checking do not use it, nor does a run with a self-check, an observer, a class lookup or passes
     * of the caller's.
     */
    public Optimizer withCache(Path directory) {
        return new Optimizer(options, gate, directory);
    }

    @Nullable
    Path cache() {
        return gate == null && Reuse.suits(options) ? cache : null;
    }

    /**
     * Optimizes one class on the calling thread. The array is not changed.
     *
     * @throws UncheckedIOException if the options name a JDK that cannot be read
     */
    public OptimizedClass optimize(byte[] classFile) {
        try (Workspace workspace = new Workspace(options, List.of())) {
            ClassIndex index = workspace.index(Input.source(classFile));
            ClassResult result = engine(index, workspace.filter()).optimize(classFile);
            ReportBuilder report = new ReportBuilder(options);
            report.add(result.name() + ".class", classFile.length, result.bytes().length, result);
            return new OptimizedClass(
                    result.bytes(), report.build(workspace.classPath().warnings()));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /**
     * Optimizes an archive, a directory or a class file into the same form. The output may be the input.
     *
     * @throws IOException with a message of one line that names the file and the cause; no output has then changed
     */
    public Report optimize(Path input, Path output) throws IOException {
        return optimize(List.of(new Job(input, output)), Progress.NONE);
    }

    /** Optimizes several inputs, each with the others on its class path. Output appears once all have succeeded. */
    public Report optimize(List<Job> jobs, Progress progress) throws IOException {
        return Rewrite.run(this, jobs, null, progress);
    }

    /**
     * Removes what an application does not use of its dependencies, and optimizes the rest. The inputs together are the
     * whole program, and the first is the one that is started.
     *
     * @throws IOException with a message of one line that names the file and the cause; no output has then changed
     */
    public ShrinkReport shrink(List<Job> jobs, ShrinkOptions shrinking, Progress progress) throws IOException {
        Shrink shrink = new Shrink(shrinking);
        return shrink.report(Rewrite.run(this, jobs, shrink, progress));
    }

    /** Finds the methods over or near the split limit, and what optimizing would make of them. It writes nothing. */
    public CheckReport check(List<Path> inputs, Progress progress) throws IOException {
        return Check.run(this, inputs, progress);
    }

    ClassOptimizer engine(ClassIndex index, MethodFilter filter) {
        return new ClassOptimizer(settings(filter), index);
    }

    Settings settings(MethodFilter filter) {
        MethodFilter gate = this.gate;
        MethodFilter both = gate == null
                ? filter
                : (owner, name, descriptor) ->
                        filter.accepts(owner, name, descriptor) && gate.accepts(owner, name, descriptor);
        boolean forSize = options.preset() == Preset.SIZE;
        return new Settings(
                pipeline,
                forSize,
                options.preset() == Preset.SPLIT,
                options.splitLimit(),
                options.selfCheck(),
                both,
                options.observer());
    }
}
