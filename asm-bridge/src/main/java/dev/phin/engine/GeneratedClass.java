package dev.phin.engine;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.lift.Lifter;
import dev.phin.pass.Context;
import dev.phin.pass.Observer;
import dev.phin.pass.Policy;
import dev.phin.pipeline.Passes;
import dev.phin.pipeline.Pipeline;
import dev.phin.verify.ClassVerifier;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.MethodNode;

/** Splits the large methods of a class that has never been written, and perhaps could not be. */
public final class GeneratedClass {
    private static final Pipeline SPLIT = new Passes(List.of()).pipeline(List.of("simplify-cfg", "split"), List.of());

    private final ClassNode node;
    private final ClassVerifier verifier;
    private final int limit;

    private final boolean getsFrames;
    private @Nullable CallGraph calls;

    /** With {@code getsFrames}, the class goes on to a writer that computes frames and maximums. */
    public GeneratedClass(ClassNode node, ClassIndex index, int limit, boolean getsFrames) {
        this.getsFrames = getsFrames;
        this.node = node;
        this.limit = limit;
        verifier = new ClassVerifier(node, index);
    }

    /** Changes the class in place. A method that cannot be split stays as it is, if it can be written and will link. */
    public void split() {
        for (int i = 0, count = node.methods.size(); i < count; i++) {
            MethodNode method = node.methods.get(i);
            CodeSizeEvaluator size = new CodeSizeEvaluator(null);
            method.instructions.accept(size);
            if (size.getMaxSize() <= limit) {
                continue;
            }
            boolean isComplete = getsFrames || isComplete(method);
            try {
                if (!verifier.checkGenerated(method)) {
                    throw new IllegalStateException(
                            "no frames can describe its types, perhaps since a class is missing");
                }
                isComplete = true;
                split(i, size.getMinSize() > limit ? size.getMinSize() : size.getMaxSize());
            } catch (RuntimeException e) {
                boolean fits = size.getMinSize() <= Policy.MAX_CODE;
                if (!fits || !isComplete) {
                    String problem = fits ? " lacks frames or maximums: " : " is too large for a class file: ";
                    throw new UnsplittableException(
                            node.name + "." + method.name + method.desc + problem + ClassRewrite.describe(e), e);
                }
                Backend.dropUnwantedFrames(node, method);
            }
        }
    }

    /** Has the generator given it maximums, and frames if its class needs them? */
    private boolean isComplete(MethodNode method) {
        boolean hasFrames = (node.version & 0xffff) <= Opcodes.V1_6;
        for (AbstractInsnNode insn : method.instructions) {
            hasFrames |= insn instanceof FrameNode;
        }
        return hasFrames && method.maxStack > 0;
    }

    private void split(int index, int size) {
        MethodNode method = node.methods.get(index);

        ClassUnit unit = Lifter.declare(node, verifier.hierarchy());
        Function function = Lifter.lift(unit, method, Long.MAX_VALUE, true);
        function.setInputSize(size);
        calls = calls == null ? new CallGraph(node, verifier.hierarchy()) : calls;
        function.setRecursion(calls.recursionOf(method));
        unit.add(function);
        Context context = SPLIT.run(unit, new Policy(false, limit), Observer.NONE);
        for (Context.Failure failure : context.failures()) {
            throw new IllegalStateException(
                    "the pass " + failure.pass() + " failed: " + failure.cause(), failure.cause());
        }
        Backend backend = new Backend(node, unit, verifier, false, constant -> false);
        Backend.Lowered root = backend.lower(function);
        int left = root.size();
        if (left > Policy.MAX_CODE) {
            throw new IllegalStateException(left + " bytes cannot move, since " + context.noteOn(function));
        }
        List<Backend.Lowered> helpers = backend.verifyWithHelpers(root);
        backend.install(index, root.method(), helpers);
        Backend.dropUnwantedFrames(node, root.method());
        helpers.forEach(helper -> Backend.dropUnwantedFrames(node, helper.method()));
    }
}
