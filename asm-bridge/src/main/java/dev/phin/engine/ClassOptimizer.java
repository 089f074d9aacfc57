package dev.phin.engine;

import dev.phin.classfile.ClassFormatException;
import dev.phin.classfile.MethodSizes;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.ClassUnit;
import dev.phin.verify.VerifyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Optimizes classes one at a time. Safe across threads. */
public final class ClassOptimizer {
    private final Settings settings;
    private final ClassIndex index;

    public ClassOptimizer(Settings settings, ClassIndex index) {
        this.settings = settings;
        this.index = index;
    }

    /** A class that cannot be read or verified comes back as it is, with the cause as its problem. */
    public ClassResult optimize(byte[] bytes) {
        ClassResult small = settings.splitsOnly() ? ifSmall(bytes) : null;
        if (small != null) {
            return small;
        }
        ClassRewrite rewrite;
        try {
            rewrite = new ClassRewrite(bytes, settings, index);
        } catch (RuntimeException | StackOverflowError e) {
            String cause = e instanceof VerifyException
                    ? "it does not verify: "
                    : e instanceof ClassFormatException ? "" : "it cannot be read: ";
            if (settings.pipeline().bindingPass() != null) {
                throw new SelfCheckException(
                        "your pass cannot be applied to a class: " + cause + ClassRewrite.describe(e), e);
            }
            return new ClassResult("", bytes, List.of(), Map.of(), cause + ClassRewrite.describe(e));
        }
        return rewrite.run();
    }

    /** The result for a class without a method over the limit, which is not even read whole. Null for any other. */
    private @Nullable ClassResult ifSmall(byte[] bytes) {
        MethodSizes sizes;
        try {
            sizes = MethodSizes.read(bytes);
        } catch (RuntimeException damagedOrTooNew) {
            return null;
        }
        List<MethodResult> results = new ArrayList<>();
        for (MethodSizes.Method it : sizes.methods()) {
            if (it.size() > settings.splitLimit()) {
                return null;
            }
            results.add(new MethodResult(
                    it.name(),
                    it.descriptor(),
                    it.size(),
                    it.size(),
                    Outcome.EXCLUDED,
                    "",
                    false,
                    List.of(),
                    MethodResult.Remainder.MAY_RUN_OFTEN));
        }
        return new ClassResult(sizes.owner(), bytes, results, Map.of(), null);
    }

    /** The IR of the methods that the filter accepts, or null. Whatever is missing is explained to {@code problems}. */
    public @Nullable ClassUnit lift(byte[] bytes, Consumer<String> problems) {
        try {
            return new ClassRewrite(bytes, settings, index).liftAll(problems);
        } catch (RuntimeException | StackOverflowError e) {
            problems.accept(Objects.requireNonNullElse(optimize(bytes).problem(), ClassRewrite.describe(e)));
            return null;
        }
    }
}
