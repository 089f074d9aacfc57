package dev.phin.api;

import dev.phin.api.CheckReport.Finding;
import dev.phin.api.CheckReport.Status;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.archive.Signatures;
import dev.phin.classfile.MethodSizes;
import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodFilter;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import dev.phin.hierarchy.ClassIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** One run of {@link Optimizer#check}. Only the classes that have a large method go through the optimizer. */
final class Check implements Workspace.Visitor {
    /** A method that runs once matters after all if it has so many percent of the profile's samples. */
    private static final int NOTICEABLE_PERCENT = 1;

    private final Optimizer optimizer;
    private final int limit;
    private final Plan plan;
    private final InOrder<Done> classes;
    private final Map<Container, Obstacle> obstacles = new HashMap<>();

    private record Done(boolean isClass, List<Finding> findings, Report.@Nullable Copied problem) {}

    /** Why optimizing would not change a class. It is accepted if no option would make a difference. */
    private record Obstacle(String reason, boolean isAccepted) {}

    private Check(Optimizer optimizer, Plan plan, InOrder<Done> classes) {
        this.plan = plan;
        this.optimizer = optimizer;
        this.limit = optimizer.options().splitLimit();
        this.classes = classes;
    }

    /** Whether the size is within 5% of the limit, or over it. */
    static boolean isNear(int size, int limit) {
        return size * 100L >= limit * 95L;
    }

    static CheckReport run(Optimizer optimizer, List<Path> inputs, Progress progress) throws IOException {
        return HeapWatch.guard(new HeapWatch.Work<>() {
            @Override
            public CheckReport run() throws IOException {
                return report(optimizer, inputs, progress);
            }
        });
    }

    private static CheckReport report(Optimizer optimizer, List<Path> inputs, Progress progress) throws IOException {
        Options options = optimizer.options();
        Path recording = options.profile();
        Profile profile = recording == null ? Profile.NONE : Profile.read(recording);
        Path baseline = options.baseline();
        Set<String> accepted = baseline != null && Files.exists(baseline) ? Baseline.read(baseline) : null;
        try (Workspace workspace = new Workspace(options, inputs);
                InOrder<Done> classes = new InOrder<>(options.threads(), progress)) {
            workspace.walk(new Check(optimizer, new Plan(workspace, inputs.size()), classes));
            List<Finding> findings = new ArrayList<>();
            List<Report.Copied> problems = new ArrayList<>();
            int count = 0;
            while (classes.hasNext()) {
                Done done = classes.next();
                count += done.isClass ? 1 : 0;
                findings.addAll(done.findings);
                if (done.problem != null) {
                    problems.add(done.problem);
                }
            }
            excuseWhatRunsOnce(findings, workspace, profile);
            List<String> warnings = workspace.warnings();
            if (baseline != null) {
                warnings.addAll(applyBaseline(findings, baseline, accepted));
            }
            findings.sort(Comparator.<Finding>comparingInt(finding -> -profile.samplesIn(finding.method()))
                    .thenComparingInt(finding -> -finding.method().result().sizeBefore()));
            return new CheckReport(
                    new CheckReport.Values(inputs, options.splitLimit(), count, findings, problems, warnings, profile));
        }
    }

    private static void excuseWhatRunsOnce(List<Finding> findings, Workspace workspace, Profile profile)
            throws IOException {
        Map<String, List<Integer>> byPackage = new TreeMap<>();
        for (int i = 0; i < findings.size(); i++) {
            Report.Method method = findings.get(i).method();
            boolean takesTime =
                    profile.samplesIn(method) * 100L >= Math.max(1L, (long) profile.samples() * NOTICEABLE_PERCENT);
            if (findings.get(i).status() == Status.OVER
                    && !method.result().name().equals("<clinit>")
                    && !takesTime) {
                byPackage
                        .computeIfAbsent(Callers.packageOf(method.owner()), _ -> new ArrayList<>())
                        .add(i);
            }
        }
        for (Map.Entry<String, List<Integer>> inPackage : byPackage.entrySet()) {
            Callers callers = new Callers(workspace.containers(), inPackage.getKey());
            for (int i : inPackage.getValue()) {
                Report.Method method = findings.get(i).method();
                if (callers.runsOnce(
                        method.owner(), method.result().name(), method.result().descriptor())) {
                    findings.set(
                            i,
                            new Finding(
                                    Status.RUNS_ONCE, method, findings.get(i).fixable()));
                }
            }
        }
    }

    /** Without accepted methods the file is new, and gets all. Returns the warnings. */
    private static List<String> applyBaseline(List<Finding> findings, Path file, @Nullable Set<String> accepted)
            throws IOException {
        List<Report.Method> over = findings.stream()
                .filter(finding -> finding.status() == Status.OVER)
                .map(Finding::method)
                .toList();
        findings.replaceAll(finding -> finding.status() == Status.OVER
                        && (accepted == null
                                || accepted.contains(finding.method().signature()))
                ? new Finding(Status.ACCEPTED, finding.method(), finding.fixable())
                : finding);
        if (accepted == null) {
            Baseline.write(file, over);
            return List.of(file + " did not exist, and now accepts " + Text.count(over.size(), "method"));
        }
        Set<String> stale = new HashSet<>(accepted);
        findings.stream()
                .filter(finding -> finding.status() != Status.NEAR)
                .forEach(finding -> stale.remove(finding.method().signature()));
        return stale.isEmpty()
                ? List.of()
                : List.of(file + " lists " + Text.count(stale.size(), "method")
                        + " no longer over the limit; delete it to write it anew");
    }

    @Override
    public boolean enter(Container container, boolean nested, boolean excluded) {
        String reason = plan.whyCopied(container, nested);
        Obstacle obstacle = null;
        if (reason != null) {
            obstacle = new Obstacle(container.location() + " is copied: " + reason, true);
        } else if (Signatures.isSigned(container) && !optimizer.options().stripSignatures()) {
            obstacle = new Obstacle(container.location() + " is refused unless its signatures are stripped", false);
        }
        if (obstacle != null) {
            for (Container inner : container.tree()) {
                Obstacle outer = obstacles.get(inner);
                obstacles.put(inner, outer != null && outer.isAccepted ? outer : obstacle);
            }
        }
        return !excluded;
    }

    @Override
    public void visit(Entry entry, ClassIndex index, MethodFilter filter) {
        String reason = plan.whyCopied(entry);
        Obstacle obstacle = reason == null
                ? obstacles.get(entry.container())
                : new Obstacle("its class is copied: " + reason, true);
        classes.add(
                new Callable<>() {
                    @Override
                    public Done call() throws IOException {
                        return check(entry, index, filter, obstacle);
                    }
                },
                entry.size());
    }

    private Done check(Entry entry, ClassIndex index, MethodFilter filter, @Nullable Obstacle obstacle)
            throws IOException {
        byte[] bytes = entry.read();
        MethodSizes sizes;
        try {
            sizes = MethodSizes.read(bytes);
        } catch (RuntimeException damagedOrTooNew) {
            String problem = optimizer.engine(index, filter).optimize(bytes).problem();
            return new Done(
                    true, List.of(), new Report.Copied(entry.location(), problem == null ? "damaged" : problem));
        }
        List<Finding> findings = new ArrayList<>();
        String owner = sizes.owner();
        if (!owner.equals(entry.className())) {
            return new Done(false, List.of(), null); // No loader would find it here, so it is a resource.
        }
        boolean isAccepted = obstacle != null && obstacle.isAccepted;
        ClassResult trial =
                obstacle == null ? null : new ClassResult(owner, bytes, List.of(), Map.of(), obstacle.reason);
        for (MethodSizes.Method code : sizes.methods()) {
            boolean wanted = filter.accepts(owner, code.name(), code.descriptor());
            if (isNear(code.size(), limit) && (wanted || code.size() > limit)) {
                if (trial == null) {
                    trial = optimizer
                            .engine(index, (anyOwner, anyName, anyDescriptor) -> true)
                            .optimize(bytes);
                }
                Report.Method method = new Report.Method(entry.location(), owner, resultOf(code, trial));
                findings.add(new Finding(status(method, wanted && !isAccepted), method, method.fits(limit)));
            }
        }
        return new Done(true, findings, null);
    }

    private Status status(Report.Method method, boolean wanted) {
        if (method.result().sizeBefore() <= limit) {
            return Status.NEAR;
        }
        return !wanted ? Status.ACCEPTED : method.runsOnce() ? Status.RUNS_ONCE : Status.OVER;
    }

    private static MethodResult resultOf(MethodSizes.Method code, ClassResult trial) {
        for (MethodResult result : trial.methods()) {
            if (result.name().equals(code.name()) && result.descriptor().equals(code.descriptor())) {
                return result;
            }
        }
        String problem = String.valueOf(trial.problem());
        return new MethodResult(
                code.name(),
                code.descriptor(),
                code.size(),
                code.size(),
                Outcome.UNSUPPORTED,
                problem,
                true,
                List.of(),
                MethodResult.Remainder.MAY_RUN_OFTEN);
    }
}
