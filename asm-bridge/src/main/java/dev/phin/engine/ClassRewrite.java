package dev.phin.engine;

import dev.phin.analysis.IrVerifier;
import dev.phin.bytecode.Constants;
import dev.phin.bytecode.UnsupportedException;
import dev.phin.classfile.ClassFile;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Member;
import dev.phin.lift.Lifter;
import dev.phin.pass.Context;
import dev.phin.pass.Observer;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.pass.inline.Inline;
import dev.phin.pipeline.Pipeline;
import dev.phin.verify.ClassVerifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Takes one class through lifting, the passes and lowering, and keeps each method that does not come out better. */
final class ClassRewrite {
    /** A byte of code is worth this many bytes of frames and tables: only code counts toward the JIT's limits. */
    private static final int CODE_WEIGHT = 4;
    /** So many {@link Lifter#links} fit a heap of 256 MB. A class gets one more for each of its bytes. */
    private static final long BASE_ROOM = 1_400_000;

    private final byte[] input;
    private final Settings settings;
    private final ClassFile file;
    private final ClassNode node;
    private final ClassVerifier verifier;
    private final ClassUnit unit;
    private final List<Candidate> candidates = new ArrayList<>();
    private final IdentityHashMap<Function, Candidate> byFunction = new IdentityHashMap<>();
    private final Predicate<Object> narrowConstants;

    /** Are trivial and intricate methods under the limit left as they are? */
    private final boolean isSparing;

    /** Must each method be written, whatever its size, or else the run fail? */
    private boolean isBinding;

    private long room;
    private @Nullable CallGraph calls;

    /** Reads and checks the class. Throws if it is not fit to be changed. */
    ClassRewrite(byte[] input, Settings settings, ClassIndex index) {
        this.input = input;
        this.settings = settings;
        isSparing = !settings.forSize()
                && !settings.selfCheck()
                && settings.pipeline().isBuiltIn();
        isBinding = settings.pipeline().bindingPass() != null;
        room = BASE_ROOM + input.length;
        file = ClassFile.read(input, settings.splitsOnly());
        node = file.node();
        narrowConstants = file.narrowConstants();
        verifier = new ClassVerifier(node, index);
        for (int i = 0; i < node.methods.size(); i++) {
            MethodNode method = node.methods.get(i);
            boolean hasFrames = verifier.checkInput(method);
            if (method.instructions.size() > 0) {
                Candidate candidate = new Candidate(method, i, file.codeLength(method));
                candidates.add(candidate);
                if (!hasFrames) {
                    candidate.keep(Outcome.UNSUPPORTED, "no frames can describe its types");
                }
            }
        }
        unit = Lifter.declare(node, verifier.hierarchy());
    }

    ClassResult run() {
        Templates templates = new Templates(node);
        // The methods over the limit go first, so that the others cannot take their room.
        for (boolean isHuge : new boolean[] {true, false}) {
            for (Candidate candidate : candidates) {
                if (isHuge(candidate) == isHuge
                        && candidate.outcome == Outcome.NO_GAIN
                        && isOpen(candidate, templates)
                        && isNeeded(candidate)) {
                    lift(candidate);
                }
            }
        }
        unit.functions().sort(Comparator.comparingInt(function -> candidateOf(function).index));
        // A class that is left out gets no new members either.
        Pipeline pipeline = isExcluded() ? new Pipeline(List.of()) : settings.pipeline();
        Context context = pipeline.run(unit, settings.policy(), observer());
        if (!pipeline.isBuiltIn()) {
            admitAdditions(context);
        }
        for (Context.Failure failure : context.failures()) {
            fail(candidateOf(failure.function()), "the pass " + failure.pass() + " failed", failure.cause());
        }
        Backend backend = new Backend(
                node, unit, verifier, settings.forSize(), constant -> narrowConstants.test(Constants.lower(constant)));
        for (Candidate candidate : candidates) {
            Function function = candidate.function;
            try {
                if (function != null && !isSkipped(candidate)) {
                    candidate.detail = context.noteOn(function);
                    rewrite(candidate, backend.lower(function), backend);
                }
            } catch (UnsupportedException e) {
                candidate.keep(Outcome.UNSUPPORTED, describe(e));
            } catch (RuntimeException | AssertionError e) {
                fail(candidate, "it could not be written", e);
            }
        }
        return write(context, backend);
    }

    /** A class that a pass has added members to is written whole or not at all. */
    private void admitAdditions(Context context) {
        List<Function> functions = new ArrayList<>(unit.functions());
        context.failures().forEach(failure -> functions.add(failure.function()));
        for (Function function : functions) {
            if (function.origin() == null && !byFunction.containsKey(function)) {
                MethodNode method =
                        new MethodNode(function.access(), function.name(), function.descriptor(), null, null);
                Candidate candidate = new Candidate(method, node.methods.size(), 0);
                candidate.function = function;
                node.methods.add(method);
                candidates.add(candidate);
                byFunction.put(function, candidate);
                isBinding = true;
            }
        }
        isBinding |= !addedFields().isEmpty();
        RuntimeException failure = context.classFailure();
        if (isBinding && failure != null) {
            throw new SelfCheckException(node.name + ": " + failure.getMessage(), failure);
        }
    }

    private List<ClassUnit.Declaration> addedFields() {
        return unit.fields().subList(node.fields.size(), unit.fields().size());
    }

    private void requireAllRewritten() {
        for (Candidate candidate : candidates) {
            if (!candidate.isRewritten() && candidate.outcome != Outcome.EXCLUDED) {
                String method = node.name.replace('/', '.') + '.' + candidate.method.name + candidate.method.desc;
                throw new SelfCheckException(
                        method + ": your pass cannot be applied ("
                                + (candidate.detail.isEmpty() ? "it would stay too large to compile" : candidate.detail)
                                + "); exclude the method",
                        null);
            }
        }
    }

    /** Only lifts, and templates too, since nothing will be written. */
    ClassUnit liftAll(Consumer<String> problems) {
        for (Candidate candidate : candidates) {
            MethodNode method = candidate.method;
            if (settings.filter().accepts(node.name, method.name, method.desc)) {
                if (candidate.outcome == Outcome.NO_GAIN) {
                    lift(candidate);
                }
                if (candidate.function == null) {
                    problems.accept(method.name + method.desc + ": " + candidate.detail);
                }
            }
        }
        return unit;
    }

    private boolean isHuge(Candidate candidate) {
        return candidate.sizeBefore > settings.splitLimit();
    }

    private boolean isSkipped(Candidate candidate) {
        return isSparing
                && !isHuge(candidate)
                && (candidate.isTrivial ? !mayInline(candidate.method) : candidate.isIntricate());
    }

    private boolean mayInline(MethodNode method) {
        for (AbstractInsnNode insn = method.instructions.getFirst(); insn != null; insn = insn.getNext()) {
            if (insn instanceof MethodInsnNode call && call.owner.equals(node.name)) {
                ClassUnit.Declaration callee =
                        unit.declarationOf(new Member(call.owner, call.name, call.desc, call.itf));
                if (callee != null && Inline.isCallee(callee.access())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A method that is skipped may still be inlined, or looked at. */
    private boolean isNeeded(Candidate candidate) {
        return !isSkipped(candidate)
                || (Inline.isCallee(candidate.method.access) && !candidate.isIntricate())
                || !settings.observer().equals(Observer.NONE);
    }

    private boolean isOpen(Candidate candidate, Templates templates) {
        MethodNode method = candidate.method;
        String template = templates.kindOf(method);
        String obstacle = file.obstacle(method);
        boolean runsOnce = method.name.equals("<clinit>") && !candidate.loops;
        boolean isSpared = settings.splitsOnly() && (!isHuge(candidate) || runsOnce);
        if (isSpared || !settings.filter().accepts(node.name, method.name, method.desc)) {
            candidate.keep(Outcome.EXCLUDED, "");
        } else if (template != null) {
            candidate.keep(Outcome.TEMPLATE, template);
        } else if (obstacle != null) {
            candidate.keep(Outcome.UNSUPPORTED, obstacle);
        } else if (!verifier.locksPair(method)) {
            candidate.keep(Outcome.UNSUPPORTED, "its locks do not pair up");
        }
        return candidate.outcome == Outcome.NO_GAIN;
    }

    private void lift(Candidate candidate) {
        try {
            Function function = Lifter.lift(unit, candidate.method, room, !settings.forSize());
            room -= Lifter.links(function);
            function.setInputSize(candidate.sizeBefore);
            if (isHuge(candidate)) {
                calls = calls == null ? new CallGraph(node, verifier.hierarchy()) : calls;
                function.setRecursion(calls.recursionOf(candidate.method));
            }
            if (settings.selfCheck()) {
                IrVerifier.verify(function);
            }
            candidate.function = function;
            byFunction.put(function, candidate);
            unit.add(function);
        } catch (UnsupportedException e) {
            candidate.keep(Outcome.UNSUPPORTED, describe(e));
        } catch (RuntimeException | AssertionError e) {
            fail(candidate, "it could not be lifted", e);
        }
    }

    private Observer observer() {
        Observer own = settings.observer();
        if (!settings.selfCheck()) {
            return own;
        }
        return new Observer() {
            @Override
            public boolean before(Pass pass, Function function) {
                return own.before(pass, function);
            }

            @Override
            public void after(Pass pass, Function function) {
                IrVerifier.verify(function);
                own.after(pass, function);
            }

            @Override
            public void finished(Pass pass, ClassUnit unit) {
                own.finished(pass, unit);
            }
        };
    }

    private void rewrite(Candidate candidate, Backend.Lowered lowered, Backend backend) {
        ParameterNames.carryOver(candidate.method, lowered.method());
        int before = candidate.sizeBefore;
        int after = lowered.size();
        int limit = settings.splitLimit();
        boolean crossesLimit = before <= Policy.HOTSPOT_LIMIT && after > Policy.HOTSPOT_LIMIT;
        boolean wanted = isForced()
                || (before > limit && after < before)
                || (isBetter(candidate, lowered, file.keptLength(candidate.method) - after)
                        && (lowered.hasPlainAllocations() || !candidate.hasPlainAllocations()));
        if ((crossesLimit && !isBinding) || !wanted) {
            return;
        }
        List<Backend.Lowered> helpers = backend.verifyWithHelpers(lowered);
        if (helpers.isEmpty()
                && after > Policy.HOTSPOT_LIMIT
                && lowered.function().hasDroppedHolds()) {
            return; // it stays in the interpreter, where its objects have to live as long as they did
        }
        if (after > limit && !isForced() && isBloated(before, after, helpers)) {
            return;
        }
        backend.install(candidate.index, lowered.method(), helpers);
        candidate.loopsAfter = after > limit && Footprint.loops(lowered.method());
        candidate.helpers = helpers;
        candidate.outcome = before > limit && !candidate.helpers.isEmpty() ? Outcome.SPLIT : Outcome.REWRITTEN;
    }

    private boolean isForced() {
        return settings.selfCheck() || isBinding;
    }

    /** A split that leaves the method over the limit is not worth a third more code. */
    private static boolean isBloated(int before, int after, List<Backend.Lowered> helpers) {
        int total = after;
        for (Backend.Lowered helper : helpers) {
            total += helper.size();
        }
        return 3 * total > 4 * before;
    }

    private boolean isBetter(Candidate candidate, Backend.Lowered lowered, int codeSaved) {
        if (codeSaved < 0) {
            return false;
        }
        int tablesSaved = Footprint.ofTables(candidate.method, unit) - Footprint.ofTables(lowered.method(), unit);
        return CODE_WEIGHT * codeSaved + tablesSaved > 0;
    }

    private ClassResult write(Context context, Backend backend) {
        ClassFile.Written written = null;
        try {
            written = writeWhatFits(backend);
        } catch (RuntimeException e) {
            for (Candidate candidate : candidates) {
                if (candidate.isRewritten()) {
                    fail(candidate, "its class could not be written", e);
                }
            }
        }
        boolean anySplit = false;
        for (Candidate candidate : candidates) {
            anySplit |= candidate.isRewritten() && isHuge(candidate);
        }
        if (isExcluded() || (written != null && written.bytes().length > input.length && !anySplit && !isForced())) {
            written = null;
        }
        if (isBinding) {
            requireAllRewritten();
        }
        List<MethodResult> results = new ArrayList<>(candidates.size());
        for (Candidate candidate : candidates) {
            if (written == null && candidate.isRewritten()) {
                candidate.keep(Outcome.NO_GAIN, "");
            }
            results.add(result(candidate, backend, written == null ? null : written.codeLengths()));
        }
        return new ClassResult(
                node.name,
                written == null ? input : AddedFields.write(written.bytes(), addedFields()),
                results,
                Tallies.of(context.changes(), change -> candidateOf(change.function()), results),
                null);
    }

    /** If the constant pool overflows, it tries the huge methods alone, then those without helpers, and then none. */
    private ClassFile.Written writeWhatFits(Backend backend) {
        List<MethodNode> rewritten = List.copyOf(node.methods);
        List<Predicate<Candidate>> choices =
                List.of(_ -> true, this::isHuge, candidate -> candidate.helpers.isEmpty(), _ -> false);
        for (int i = 0; ; i++) {
            try {
                ClassFile.Written written = file.write();
                for (Candidate candidate : candidates) {
                    if (candidate.isRewritten() && !choices.get(i).test(candidate)) {
                        candidate.keep(Outcome.UNSUPPORTED, "the constant pool of its class is full");
                    }
                }
                return written;
            } catch (ClassTooLargeException e) {
                backend.uninstallHelpers();
                for (Candidate candidate : candidates) {
                    node.methods.set(candidate.index, candidate.method);
                    if (candidate.isRewritten() && choices.get(i + 1).test(candidate)) {
                        backend.install(candidate.index, rewritten.get(candidate.index), candidate.helpers);
                    }
                }
            }
        }
    }

    /** A class that the user has left out altogether keeps even its pool. */
    private boolean isExcluded() {
        for (Candidate candidate : candidates) {
            if (candidate.outcome != Outcome.EXCLUDED) {
                return false;
            }
        }
        return !candidates.isEmpty() || !settings.filter().accepts(node.name, "<clinit>", "()V");
    }

    private MethodResult result(Candidate candidate, Backend backend, int @Nullable [] sizes) {
        MethodNode method = candidate.method;
        List<MethodResult.Helper> helpers = new ArrayList<>();
        for (Backend.Lowered helper : candidate.helpers) {
            Integer index = backend.takePlace(helper); // one that several methods call is listed once
            if (index != null && sizes != null) {
                helpers.add(new MethodResult.Helper(helper.method().name, helper.method().desc, sizes[index]));
            }
        }
        return new MethodResult(
                method.name,
                method.desc,
                candidate.sizeBefore,
                sizes == null ? candidate.sizeBefore : sizes[candidate.index],
                candidate.outcome,
                candidate.detail,
                candidate.loops,
                helpers,
                candidate.remainder());
    }

    private Candidate candidateOf(Function function) {
        Function root = function;
        for (Function origin = root.origin(); origin != null; origin = root.origin()) {
            root = origin;
        }
        return Objects.requireNonNull(byFunction.get(root));
    }

    private void fail(Candidate candidate, String what, Throwable cause) {
        String detail = what + ": " + describe(cause);
        if (isForced()) {
            MethodNode method = candidate.method;
            throw new SelfCheckException(node.name + "." + method.name + method.desc + ": " + detail, cause);
        }
        candidate.keep(Outcome.ERROR, detail);
    }

    /** Phin's own exceptions explain themselves; for any other the class is part of the message. */
    static String describe(Throwable e) {
        boolean isOwn = e.getClass().getName().startsWith("dev.phin.") || e instanceof IllegalStateException;
        return isOwn && e.getMessage() != null ? e.getMessage() : e.toString();
    }
}
