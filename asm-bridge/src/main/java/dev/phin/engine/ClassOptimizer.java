package dev.phin.engine;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.ClassUnit;
import dev.phin.pool.ClassFormatException;
import dev.phin.verify.VerifyException;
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
        ClassRewrite rewrite;
        try {
            rewrite = new ClassRewrite(bytes, settings, index);
        } catch (RuntimeException | StackOverflowError e) {
            String cause = e instanceof VerifyException
                    ? "it does not verify: "
                    : e instanceof ClassFormatException ? "" : "it cannot be read: ";
            return new ClassResult("", bytes, List.of(), Map.of(), cause + ClassRewrite.describe(e));
        }
        return rewrite.run();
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
