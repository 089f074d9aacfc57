package dev.phin.pass;

import dev.phin.ir.ClassUnit;
import java.util.List;

/** Passes in the order in which they run. */
public record Pipeline(List<Pass> passes) {
    public Pipeline {
        passes = List.copyOf(passes);
    }

    /** Transforms the class in place, and returns what happened. */
    public Context run(ClassUnit unit, Policy policy, Observer observer) {
        Context context = new Context(unit, policy, observer);
        for (Pass pass : passes) {
            context.run(pass);
        }
        return context;
    }
}
