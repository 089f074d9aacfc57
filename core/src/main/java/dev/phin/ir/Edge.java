package dev.phin.ir;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A normal or catch edge. It owns one argument for each parameter of its target. */
public final class Edge implements User {
    private static final Set<String> ABOVE_OVERFLOW = Set.of(
            "java/lang/Throwable", "java/lang/Error", "java/lang/VirtualMachineError", "java/lang/StackOverflowError");
    private static final Use[] NO_ARGUMENTS = {};

    Block source;
    private Block target;
    private final boolean isCatch;
    private final @Nullable String catchType;
    private Use[] arguments = NO_ARGUMENTS;
    private int argumentCount;
    private int line = Inst.NO_LINE;
    private @Nullable Object annotations;

    /** Its place among the target's predecessors. */
    int position;

    Edge(Block source, Block target, boolean isCatch, @Nullable String catchType, Value[] arguments) {
        this.source = source;
        this.target = target;
        this.isCatch = isCatch;
        this.catchType = catchType;
        target.addPredecessor(this);
        for (Value argument : arguments) {
            addArgument(argument);
        }
    }

    public Block source() {
        return source;
    }

    @Override
    public Block block() {
        return source;
    }

    public Block target() {
        return target;
    }

    public boolean isCatch() {
        return isCatch;
    }

    /** The class that a catch edge catches, or null if it catches everything. */
    public @Nullable String catchType() {
        return catchType;
    }

    /** Is it a catch edge that a stack overflow would take, which any call may raise? */
    public boolean catchesOverflow() {
        return isCatch() && (catchType() == null || ABOVE_OVERFLOW.contains(catchType()));
    }

    public int argumentCount() {
        return argumentCount;
    }

    public Value argument(int index) {
        return arguments[index].value();
    }

    /** A copy of the arguments. */
    public Value[] arguments() {
        Value[] values = new Value[argumentCount];
        for (int i = 0; i < argumentCount; i++) {
            values[i] = arguments[i].value();
        }
        return values;
    }

    public void setArgument(int index, Value value) {
        arguments[index].set(value);
    }

    /** Appends the argument for a parameter that the target has gained. */
    public void addArgument(Value value) {
        if (argumentCount == arguments.length) {
            arguments = Arrays.copyOf(arguments, Math.max(2, 2 * argumentCount));
        }
        arguments[argumentCount] = new Use(this, argumentCount, value);
        argumentCount++;
    }

    public void redirect(Block newTarget, Value... newArguments) {
        drop();
        target = newTarget;
        newTarget.addPredecessor(this);
        for (Value argument : newArguments) {
            addArgument(argument);
        }
    }

    /** The line of the assignments that only its arguments still show, if any. It ran whenever the edge is taken. */
    public int line() {
        return argumentCount == 0 ? Inst.NO_LINE : line;
    }

    public void setLine(int line) {
        this.line = line;
    }

    /** Do both edges lead to the same block with the same arguments from the same line, catching the same class? */
    public boolean sameAs(Edge other) {
        if (target != other.target
                || isCatch != other.isCatch
                || line() != other.line()
                || !Objects.equals(catchType, other.catchType)) {
            return false;
        }
        for (int i = 0; i < argumentCount; i++) {
            if (!argument(i).sameAs(other.argument(i))) {
                return false;
            }
        }
        return true;
    }

    /** The type annotations of a catch clause, which only lifting and lowering look into. */
    public @Nullable Object annotations() {
        return annotations;
    }

    public void setAnnotations(@Nullable Object annotations) {
        this.annotations = annotations;
    }

    /** Keeps the arguments of the parameters that are not marked. */
    void removeArguments(BitSet doomed) {
        int kept = 0;
        for (int i = 0; i < argumentCount; i++) {
            Use argument = arguments[i];
            if (doomed.get(i)) {
                argument.unlink();
            } else {
                argument.index = kept;
                arguments[kept++] = argument;
            }
        }
        argumentCount = kept;
    }

    void drop() {
        target.removePredecessor(this);
        for (int i = 0; i < argumentCount; i++) {
            arguments[i].unlink();
        }
        argumentCount = 0;
    }

    @Override
    public String toString() {
        return source + " -> " + target;
    }
}
