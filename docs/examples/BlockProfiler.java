package examples;

import dev.phin.ir.Access;
import dev.phin.ir.Block;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.Builder;
import java.util.List;

/** Counts how often each block runs, in a static field such as {@code runs$toString$7$b2}. The number tells overloads apart. */
public record BlockProfiler(String prefix) implements Pass {
    private static final int HIDDEN = Access.PRIVATE | Access.STATIC | Access.SYNTHETIC;

    public BlockProfiler() {
        this("runs");
    }

    @Override
    public String name() {
        return "profile";
    }

    @Override
    public String description() {
        return "counts the runs of each block, in fields whose names start with the option prefix";
    }

    @Override
    public Pass withOption(String key, String value) {
        return key.equals("prefix") ? new BlockProfiler(value) : Pass.super.withOption(key, value);
    }

    @Override
    public void run(ClassUnit unit, Context context) {
        if (unit.isInterface()) {
            return; // it can have no field that changes
        }
        Member total = context.addField(HIDDEN, prefix, "J");
        context.forEachFunction(this);

        // One more method, which each block calls: it adds one to a count, and to the total of the class.
        Function next = context.addMethod(HIDDEN, prefix, "(J)J");
        Builder code = Builder.atEndOf(next.entry());
        code.putStatic(total, code.arithmetic(Op.ADD, code.getStatic(total), Literal.of(1L)));
        code.returns(code.arithmetic(Op.ADD, next.entry().params().getFirst(), Literal.of(1L)));
    }

    @Override
    public void run(Function function, Context context) {
        ClassUnit unit = function.owner();
        Member next = new Member(unit.name(), prefix, "(J)J", false);
        String method =
                function.name().replaceAll("[<>]", "") + '$' + unit.functions().indexOf(function);
        for (Block block : List.copyOf(function.blocks())) {
            Member count = context.addField(HIDDEN, prefix + '$' + method + '$' + block, "J");
            Builder code = Builder.atStartOf(block);
            code.putStatic(count, code.callStatic(next, code.getStatic(count)));
            context.changed(function, 0);
        }
    }
}
