package dev.phin.pass.outline;

import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.extract.Extractor;
import dev.phin.transform.extract.Helpers;
import java.util.List;

/**
 * Replaces runs of instructions that repeat within a class, also with different literals, by calls of one helper. It
 * adds frames to stack traces, so it runs only for size.
 */
public final class Outline implements Pass {
    @Override
    public String name() {
        return "outline";
    }

    @Override
    public String description() {
        return "moves code that repeats within a class to one helper (size preset only)";
    }

    @Override
    public void run(ClassUnit unit, Context context) {
        if (context.policy().forSize() && Extractor.obstacleIn(unit) == null) {
            context.forAllFunctions(this, functions -> outline(functions, context));
        }
    }

    @Override
    public void run(Function function, Context context) {
        if (context.policy().forSize() && Extractor.obstacleIn(function.owner()) == null) {
            outline(List.of(function), context);
        }
    }

    private static void outline(List<Function> functions, Context context) {
        List<List<Run>> repeats = new Repeats(functions).bestFirst();
        if (repeats.isEmpty()) {
            return;
        }
        Helpers helpers = new Helpers(functions.getFirst());
        for (List<Run> candidates : repeats) {
            Template template = Template.of(candidates, helpers);
            if (template == null || !template.pays()) {
                continue;
            }
            Function helper = template.makeHelper(helpers);
            List<Run> runs = template.runs();
            for (Run run : runs) {
                context.changed(run.function(), template.bytesSaved() / runs.size());
                template.replace(run, helper);
            }
        }
    }
}
