package dev.phin.pass.split;

import dev.phin.ir.Function;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.transform.lookup.SwitchTables;

/** Brings each method that is over the limit under it, so that HotSpot compiles it. */
public final class Split implements Pass {
    /** The note on a static initializer that stays over the limit, where that does no harm. */
    static final String REST_RUNS_ONCE = "what is left has no loop and runs once, so its size does not matter";

    @Override
    public String name() {
        return "split";
    }

    @Override
    public String description() {
        return "moves parts of methods that are too large for the JIT compiler into helpers";
    }

    @Override
    public void run(Function function, Context context) {
        int limit = context.policy().splitLimit();
        if (function.inputSize() > 0 && function.inputSize() <= limit) {
            return;
        }
        if (function.inputSize() > 0 && function.inputSize() <= Policy.MAX_CODE && Splitter.runsOnce(function)) {
            context.note(function, REST_RUNS_ONCE);
            return;
        }
        boolean isForSpeed = function.inputSize() > 0 && !context.policy().forSize();
        int tables = isForSpeed ? SwitchTables.introduce(function) : 0;
        Splitter splitter = new Splitter(function, context.policy());
        if (function.inputSize() == 0 && splitter.size() <= limit) {
            return;
        }
        for (int changes = tables + splitter.run(); changes > 0; changes--) {
            context.changed(function, 0);
        }
        String problem = splitter.problem();
        if (problem != null) {
            context.note(function, problem);
        }
    }
}
