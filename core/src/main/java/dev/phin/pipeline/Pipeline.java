package dev.phin.pipeline;

import dev.phin.ir.ClassUnit;
import dev.phin.pass.Context;
import dev.phin.pass.Observer;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import java.util.List;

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

    /** Transforms the class in place, and returns what happened. */
    public Context run(ClassUnit unit, Policy policy, Observer observer) {
        Context context = new Context(unit, policy, observer);
        for (Pass pass : passes) {
            context.run(pass, Passes.isBuiltIn(pass));
        }
        return context;
    }
}
