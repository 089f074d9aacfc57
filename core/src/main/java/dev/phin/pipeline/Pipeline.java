package dev.phin.pipeline;

import dev.phin.ir.ClassUnit;
import dev.phin.pass.Context;
import dev.phin.pass.Observer;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.transform.extract.LockCover;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes in the order in which they run. */
public record Pipeline(List<Pass> passes) {
    public Pipeline {
        passes = List.copyOf(passes);
    }

    /** Has it no pass of a user's? */
    public boolean isBuiltIn() {
        for (Pass pass : passes) {
            if (!Passes.isBuiltIn(pass)) {
                return false;
            }
        }
        return true;
    }

    /** The name of a user's pass that must be applied to every method, if there is one. */
    public @Nullable String bindingPass() {
        for (Pass pass : passes) {
            if (!Passes.isBuiltIn(pass) && !pass.isForSize()) {
                return pass.name();
            }
        }
        return null;
    }

    /** Transforms the class in place, and returns what happened. */
    public Context run(ClassUnit unit, Policy policy, Observer observer) {
        Context context = new Context(unit, policy, observer);
        for (Pass pass : passes) {
            context.run(pass, Passes.isBuiltIn(pass));
            if (!Passes.isBuiltIn(pass)) {
                unit.functions().forEach(LockCover::coverAll);
            }
        }
        return context;
    }
}
