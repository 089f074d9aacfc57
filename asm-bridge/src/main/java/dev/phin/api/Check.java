package dev.phin.api;

import dev.phin.api.CheckReport.Finding;
import dev.phin.api.CheckReport.Status;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodFilter;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import dev.phin.hierarchy.ClassIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** One run of {@link Optimizer#check}. Only the classes that have a large method go through the optimizer. */
final class Check implements Workspace.Visitor {
    private final Optimizer optimizer;
    private final int limit;
    private final InOrder<Done> classes;

    private record Done(List<Finding> findings, Report.@Nullable Copied problem) {}

    private record Code(String name, String descriptor, int size) {}

    private Check(Optimizer optimizer, InOrder<Done> classes) {
        this.optimizer = optimizer;
        this.limit = optimizer.options().splitLimit();
        this.classes = classes;
    }

    /** Whether the size is within 5% of the limit, or over it. */
    static boolean isNear(int size, int limit) {
        return size * 100L >= limit * 95L;
    }

    static CheckReport run(Optimizer optimizer, List<Path> inputs, Progress progress) throws IOException {
        Options options = optimizer.options();
        try (Workspace workspace = new Workspace(options, inputs);
                InOrder<Done> classes = new InOrder<>(options.threads(), progress)) {
            workspace.walk(new Check(optimizer, classes));
            List<Finding> findings = new ArrayList<>();
            List<Report.Copied> problems = new ArrayList<>();
            int count = 0;
            for (; classes.hasNext(); count++) {
                Done done = classes.next();
                findings.addAll(done.findings);
                if (done.problem != null) {
                    problems.add(done.problem);
                }
            }
            findings.sort(Comparator.comparingInt(
                    finding -> -finding.method().result().sizeBefore()));
            return new CheckReport(options.splitLimit(), count, findings, problems, workspace.warnings());
        }
    }

    @Override
    public boolean enter(Container container, boolean nested, boolean excluded) {
        return !excluded;
    }

    @Override
    public void visit(Entry entry, ClassIndex index, MethodFilter filter) {
        classes.add(
                new Callable<>() {
                    @Override
                    public Done call() throws IOException {
                        return check(entry, index, filter);
                    }
                },
                entry.size());
    }

    private Done check(Entry entry, ClassIndex index, MethodFilter filter) throws IOException {
        byte[] bytes = entry.read();
        String owner;
        List<Code> methods;
        try {
            ClassReader reader = new ClassReader(bytes);
            owner = Objects.requireNonNull(reader.getClassName());
            methods = measure(reader);
        } catch (RuntimeException damagedOrTooNew) {
            String problem = optimizer.engine(index, filter).optimize(bytes).problem();
            return new Done(List.of(), new Report.Copied(entry.location(), problem == null ? "damaged" : problem));
        }
        List<Finding> findings = new ArrayList<>();
        ClassResult trial = null;
        for (Code code : methods) {
            boolean wanted = filter.accepts(owner, code.name, code.descriptor);
            if (isNear(code.size, limit) && (wanted || code.size > limit)) {
                if (trial == null) {
                    trial = optimizer
                            .engine(index, (anyOwner, anyName, anyDescriptor) -> true)
                            .optimize(bytes);
                }
                Report.Method method = new Report.Method(entry.location(), owner, resultOf(code, trial));
                findings.add(new Finding(status(method, wanted), method, method.largestPiece() <= limit));
            }
        }
        return new Done(findings, null);
    }

    private Status status(Report.Method method, boolean wanted) {
        if (method.result().sizeBefore() <= limit) {
            return Status.NEAR;
        }
        return !wanted ? Status.ACCEPTED : method.runsOnce() ? Status.RUNS_ONCE : Status.OVER;
    }

    private static MethodResult resultOf(Code code, ClassResult trial) {
        for (MethodResult result : trial.methods()) {
            if (result.name().equals(code.name) && result.descriptor().equals(code.descriptor)) {
                return result;
            }
        }
        String problem = String.valueOf(trial.problem());
        return new MethodResult(
                code.name, code.descriptor, code.size, code.size, Outcome.UNSUPPORTED, problem, true, List.of());
    }

    /** Reads each method's length from its Code attribute, which ASM's visitors do not reveal (JVMS 4.7.3). */
    private static List<Code> measure(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        List<Code> methods = new ArrayList<>();
        int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
        for (int table = 0; table < 2; table++) {
            int members = reader.readUnsignedShort(at);
            at += 2;
            while (members-- > 0) {
                int member = at;
                at += 8;
                for (int attributes = reader.readUnsignedShort(member + 6); attributes > 0; attributes--) {
                    if (table == 1 && "Code".equals(reader.readUTF8(at, buffer))) {
                        methods.add(new Code(
                                Objects.requireNonNull(reader.readUTF8(member + 2, buffer)),
                                Objects.requireNonNull(reader.readUTF8(member + 4, buffer)),
                                reader.readInt(at + 10)));
                    }
                    at += 6 + Objects.checkIndex(reader.readInt(at + 2), Integer.MAX_VALUE - at - 6);
                }
            }
        }
        return methods;
    }
}
