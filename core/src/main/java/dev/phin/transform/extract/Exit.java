package dev.phin.transform.extract;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Type;
import dev.phin.ir.User;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place where a region hands control back: a block outside, a handler outside, or the method's return. */
final class Exit {
    /** A value that the helper hands back. Several exits may set the same one. */
    static final class Output {
        final Type type;
        /** What it stands for: the value itself, or the parameter that receives it. Null for the method's result. */
        final @Nullable Value model;
        /** Is the model defined in the region and used outside as it is? */
        final boolean isDirect;

        final List<Exit> exits = new ArrayList<>(1);

        Output(Type type, @Nullable Value model, boolean isDirect) {
            this.type = type;
            this.model = model;
            this.isDirect = isDirect;
        }
    }

    /** Null for the return. */
    final @Nullable Block target;
    /** The edges, or the return instructions. */
    final List<User> ways = new ArrayList<>();
    /** By argument: the value that all ways pass, or null if they differ. */
    final List<@Nullable Value> agreed = new ArrayList<>();
    /** One for each argument in which the ways differ, in order, and then the exception if this is a handler. */
    final List<Output> merged = new ArrayList<>();

    final List<Output> direct = new ArrayList<>();

    Exit(@Nullable Block target) {
        this.target = target;
    }

    boolean isHandler() {
        return target != null && target.isLanding();
    }

    List<Output> outputs() {
        List<Output> outputs = new ArrayList<>(merged);
        outputs.addAll(direct);
        return outputs;
    }

    static int argumentCount(User way) {
        return way instanceof Edge edge ? edge.argumentCount() : ((Inst) way).operandCount();
    }

    static Value argument(User way, int index) {
        return way instanceof Edge edge ? edge.argument(index) : ((Inst) way).operand(index);
    }

    /** What one way passes for the arguments in which the ways differ. */
    Value[] differing(User way) {
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < agreed.size(); i++) {
            if (agreed.get(i) == null) {
                values.add(argument(way, i));
            }
        }
        return values.toArray(new Value[0]);
    }
}
