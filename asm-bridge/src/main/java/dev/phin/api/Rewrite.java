package dev.phin.api;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Bill;
import dev.phin.archive.Container;
import dev.phin.archive.Content;
import dev.phin.archive.Entry;
import dev.phin.archive.Signatures;
import dev.phin.archive.Staging;
import dev.phin.cache.Jars;
import dev.phin.cache.Rewritten;
import dev.phin.engine.ClassOptimizer;
import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodFilter;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.shrink.ProgramEdits;
import dev.phin.shrink.Shrinker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@link Optimizer#optimize(List, Progress)}. Workers inflate, optimize and deflate the classes of all
 * inputs, while the calling thread writes the results in order.
 */
final class Rewrite implements Workspace.Visitor {
    private final Optimizer optimizer;
    private final Options options;
    private final Workspace workspace;
    private final Staging staging;
    private final InOrder<Rewritten> classes;
    private final ReportBuilder report;
    private final Set<Container> skipped = new HashSet<>();
    private final Set<Container> stripped = new HashSet<>();
    private final Plan plan;
    private final @Nullable Reuse reuse;
    private int scratchFiles;
    private @Nullable ProgramEdits edits;

    private Rewrite(
            Optimizer optimizer,
            Workspace workspace,
            Plan plan,
            Staging staging,
            InOrder<Rewritten> classes,
            @Nullable Reuse reuse) {
        this.reuse = reuse;
        this.optimizer = optimizer;
        this.options = optimizer.options();
        this.workspace = workspace;
        this.plan = plan;
        this.staging = staging;
        this.classes = classes;
        this.report = new ReportBuilder(options);
    }

    static Report run(Optimizer optimizer, List<Job> jobs, @Nullable Shrink shrink, Progress progress)
            throws IOException {
        Options options = optimizer.options();
        Path cache = shrink == null ? optimizer.cache() : null;
        List<Path> inputs = new ArrayList<>();
        for (Job job : jobs) {
            inputs.add(job.input());
        }
        try (Staging staging = new Staging()) {
            Report report = HeapWatch.guard(new HeapWatch.Work<>() {
                @Override
                public Report run() throws IOException {
                    // The inputs are closed before the commit, because Windows cannot replace an open file.
                    try (Jars jars = new Jars();
                            Workspace workspace = new Workspace(options, inputs, cache == null ? _ -> {} : jars::add);
                            InOrder<Rewritten> classes = new InOrder<>(options.threads(), progress)) {
                        Plan plan = new Plan(workspace, inputs.size());
                        Reuse reuse = cache == null ? null : new Reuse(cache, options, workspace, plan, jars);
                        return new Rewrite(optimizer, workspace, plan, staging, classes, reuse).stage(jobs, shrink);
                    }
                }
            });
            staging.commit();
            return report;
        }
    }

    private Report stage(List<Job> jobs, @Nullable Shrink shrink) throws IOException {
        checkOutputs(jobs);
        if (shrink != null) {
            edits = shrink.plan(wholeProgram(jobs), options, report::warn);
            workspace.view(edits);
        }

        workspace.walk(this);
        for (int i = 0; i < jobs.size(); i++) {
            Job job = jobs.get(i);
            try {
                stage(job, workspace.root(i));
            } catch (IOException e) {
                throw ArchiveException.cannot("write", job.output(), e);
            }
        }
        if (shrink != null) {
            shrink.finish(jobs, staging);
        }
        if (reuse != null) {
            reuse.finish().forEach(report::warn);
        }
        return report.build(workspace.warnings());
    }

    private Shrinker.Inputs wholeProgram(List<Job> jobs) {
        List<Container> roots = new ArrayList<>();
        Set<Container> copied = new HashSet<>();
        for (int i = 0; i < jobs.size(); i++) {
            roots.add(workspace.root(i));
            for (Container container : workspace.root(i).tree()) {
                // A dependency that is an input of its own keeps its signature, as a nested one does.
                boolean isDependency = !container.equals(roots.getFirst())
                        && !(options.stripSignatures() && container.equals(roots.get(i)));
                if (workspace.excludes(container) || plan.whyCopied(container, isDependency) != null) {
                    copied.addAll(container.tree());
                }
            }
        }
        skipped.addAll(copied);
        return new Shrinker.Inputs(
                jobs.stream().map(Job::input).toList(),
                roots,
                entry -> copied.contains(entry.container()) || plan.whyCopied(entry) != null,
                options.classPath(),
                workspace.classPath(),
                workspace.index(ClassSource.EMPTY));
    }

    private static void checkOutputs(List<Job> jobs) throws IOException {
        Map<Path, Job> byInput = new HashMap<>();
        for (Job job : jobs) {
            byInput.put(Staging.resolve(job.input()), job);
        }
        Map<Path, Job> byOutput = new HashMap<>();
        for (Job job : jobs) {
            Path input = Staging.resolve(job.input());
            Path output = Staging.resolve(job.output());
            Job other = byOutput.put(output, job);
            if (other != null && !Files.isSameFile(other.input(), job.input())) {
                throw new ArchiveException(
                        job.output(), "both " + other.input() + " and " + job.input() + " would be written here");
            }
            if (!output.equals(input) && byInput.containsKey(output)) {
                throw new ArchiveException(job.output(), "is an input, and " + job.input() + " would overwrite it");
            }
            if (!output.equals(input) && output.startsWith(input)) {
                throw new ArchiveException(job.output(), "lies inside the input " + job.input());
            }
        }
    }

    @Override
    public boolean enter(Container container, boolean nested, boolean excluded) throws ArchiveException {
        String reason = excluded ? "excluded" : plan.whyCopied(container, nested || skipped.contains(container));
        if (reason != null) {
            skipped.add(container);
            report.skip(container.location(), reason);
            return false;
        }
        boolean signed = Signatures.isSigned(container);
        if (signed && !options.stripSignatures()) {
            throw new SignedInputException(container.location());
        }
        if (signed) {
            stripped.add(container);
            report.warn(container.location() + ": its signatures were removed");
        }
        return true;
    }

    @Override
    public void visit(Entry entry, ClassIndex index, MethodFilter filter) {
        String reason = plan.whyCopied(entry);
        if (reason != null) {
            report.skip(entry.location(), reason);
            return;
        }
        ProgramEdits edits = this.edits;
        if (edits != null && edits.removes(entry)) {
            return;
        }

        classes.add(
                new Callable<>() {
                    @Override
                    public Rewritten call() throws IOException {
                        return reuse == null
                                ? optimize(entry, index, filter)
                                : reuse.optimize(entry, index, filter, Rewrite.this::optimize);
                    }
                },
                entry.size());
    }

    private Rewritten optimize(Entry entry, ClassIndex index, MethodFilter filter) throws IOException {
        byte[] original = entry.read();
        ClassOptimizer engine = optimizer.engine(index, filter);
        if (edits != null && edits.owns(entry)) {
            ClassResult result = edits.optimize(entry, original, engine);
            return new Rewritten(result, edits.finish(entry, original, result.bytes()));
        }
        ClassResult result = engine.optimize(original);
        boolean isInPlace = result.problem() != null || result.name().equals(entry.className());
        boolean changed = isInPlace && !Arrays.equals(result.bytes(), original);
        return new Rewritten(result, changed ? entry.pack(result.bytes()) : null);
    }

    private void stage(Job job, Container root) throws IOException {
        boolean inPlace = Staging.resolve(job.input()).equals(Staging.resolve(job.output()));
        Path staged = options.dryRun()
                ? staging.pathIn(Path.of(System.getProperty("java.io.tmpdir")))
                : staging.pathFor(job.output(), Files.isDirectory(job.input()));
        Editor editor = new Editor(root, staged);
        boolean edited = root.write(staged, editor, inPlace);
        if (!edited && Files.isRegularFile(staged)) {
            // Even the headers stay, for whoever has recorded the file's hash.
            Files.copy(job.input(), staged, StandardCopyOption.REPLACE_EXISTING);
        }
        if (!options.dryRun() && (edited || !inPlace)) {
            staging.schedule(staged, job.output(), job.input());
        }
        long size = Files.isDirectory(staged) ? root.size() + editor.growth : Files.size(staged);
        report.add(new Report.File(job.input(), job.output(), root.size(), size));
    }

    private final class Editor implements Container.Editor {
        private final Container container;
        private final Path staged;
        private final Map<Entry, @Nullable Content> ahead = new HashMap<>();
        private final Map<String, byte[]> files;
        private final boolean skip;
        private final boolean strip;
        long growth;

        Editor(Container container, Path staged) {
            this.container = container;
            this.staged = staged;
            files = edits == null ? Map.of() : new TreeMap<>(edits.filesFor(container));
            this.skip = skipped.contains(container);
            this.strip = stripped.contains(container);
        }

        @Override
        public @Nullable Content edit(Entry entry) throws IOException {
            Content content = skip ? null : next(entry);
            growth += content == null ? 0 : content.size() - entry.size();
            return content;
        }

        @Override
        public Map<String, byte[]> additions() {
            return files;
        }

        private @Nullable Content next(Entry entry) throws IOException {
            Bill bill = plan.hashes().bill(entry);
            if (bill == null) {
                return ahead.containsKey(entry) ? ahead.remove(entry) : replacement(entry);
            }
            // A bill needs the hashes of the archives that come after it, and results arrive only in order.
            List<Entry> entries = container.entries();
            for (Entry later : entries.subList(entries.indexOf(entry) + 1, entries.size())) {
                if (!ahead.containsKey(later)) {
                    ahead.put(later, replacement(later));
                }
            }
            return bill.content();
        }

        private @Nullable Content replacement(Entry entry) throws IOException {
            Container nested = entry.nested();
            if (nested != null) {
                return skipped.contains(nested) ? null : rewrite(entry, nested);
            }
            if (edits != null && edits.removes(entry)) {
                return Content.REMOVED;
            }
            byte[] file = files.isEmpty() ? null : files.remove(entry.name());
            if (entry.className() != null && plan.whyCopied(entry) == null) {
                Rewritten done = classes.next();
                report.add(entry, done.result(), done.size());
                if (reuse != null) {
                    reuse.took(entry, done);
                }
                return done.content();
            }
            if (file != null) {
                return entry.pack(file);
            }
            return strip ? Signatures.strip(entry) : null;
        }

        private @Nullable Content rewrite(Entry entry, Container nested) throws IOException {
            Path file = staged.resolveSibling("nested-" + scratchFiles++);
            Editor editor = new Editor(nested, file);
            if (reuse == null ? nested.write(file, editor, false) : reuse.write(nested, file, editor)) {
                plan.hashes().changed(nested, file);
                return entry.pack(file);
            }
            Files.delete(file);
            return null;
        }
    }
}
