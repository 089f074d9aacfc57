package dev.phin.stack;

import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Op;
import dev.phin.ir.Variable;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A function as JVM instructions, with its frames and tables. Making it does not change the function. */
public final class StackCode {
    /** An entry of the exception table. Like a scope, it counts in steps and leaves out its end. */
    public static final class Handler {
        private final int start;
        private final int end;
        private final Chunk landing;
        private final Edge edge;

        Handler(int start, int end, Chunk landing, Edge edge) {
            this.start = start;
            this.end = end;
            this.landing = landing;
            this.edge = edge;
        }

        public int start() {
            return start;
        }

        public int end() {
            return end;
        }

        public int landing() {
            return landing.index;
        }

        /** One of the catch edges that it stands for. */
        public Edge edge() {
            return edge;
        }
    }

    /** An entry of the local variable table. */
    public record Scope(Variable variable, int slot, int start, int end) {}

    private final Method method;
    private final List<Step> steps;
    private final Frames frames;
    private final List<Scope> scopes;

    private StackCode(Method method, List<Step> steps) {
        this.method = method;
        this.steps = steps;
        frames = Frames.declare(method, steps);
        LineTable.mark(steps, method.forSize);
        scopes = VariableTable.build(method, steps);
    }

    /** With {@code forSize}, parameters give up their slots, and most lines and names are dropped. */
    public static StackCode of(Function function, boolean forSize) {
        Method method = new Method(function, forSize);
        return new StackCode(method, instructions(method));
    }

    /**
     * The bytes of code that the function lowers to, taking every {@code ldc} to be wide. It is therefore an upper
     * bound whatever the constant pool's order, short of jumps over 32 KB.
     */
    public static int sizeOf(Function function, boolean forSize) {
        int bytes = 0;
        for (Step step : instructions(new Method(function, forSize))) {
            bytes += step.size() + (step.kind == Step.Kind.SWITCH ? 3 : poolOperand(step) == null ? 0 : 1);
        }
        return bytes;
    }

    private static List<Step> instructions(Method method) {
        Chunk entry = Chunker.chunk(method);
        method.chunks = Layout.order(method, entry);
        boolean branches = method.chunks.size() > 1;
        if (branches && StackParams.choose(method)) {
            method.chunks = Layout.order(method, entry);
        }
        Scheduler.schedule(method);
        Shuffles.simplify(method);
        if (branches && Carries.carry(method)) {
            method.chunks = Layout.order(method, entry);
            Shuffles.simplify(method);
        }
        Slots.placeParameters(method);
        if (branches || method.hasOwnLocals()) {
            Coalescer.coalesce(method, LiveRanges.compute(method));
            Slots.allocate(method);
        }
        Slots.assign(method);
        if (branches && EdgeCopies.insert(method)) {
            method.chunks = Layout.order(method, entry);
        }
        Peephole.shorten(method);
        Clears.insert(method);
        return Linearizer.linearize(method);
    }

    /** The exact bytes of code, given the constants that {@code ldc} can reach with one byte. */
    public int size(Predicate<Constant> isNarrow) {
        int bytes = 0;
        for (Step step : steps) {
            Constant constant = poolOperand(step);
            bytes += step.kind == Step.Kind.SWITCH ? 3 - bytes % 4 : 0;
            bytes += step.size() + (constant == null || isNarrow.test(constant) ? 0 : 1);
        }
        return bytes;
    }

    /** The constant of an {@code ldc} that has a narrow and a wide form. */
    private static @Nullable Constant poolOperand(Step step) {
        Constant constant = step.is(Op.LDC)
                ? step.inst().constant()
                : step.constant != null && Immediates.needsPool(step.constant) ? step.constant : null;
        return constant != null && constant.type().size() == 1 ? constant : null;
    }

    /** Are objects made in the one way that weavers understand? */
    public boolean hasPlainAllocations() {
        return Allocations.arePlain(steps);
    }

    public List<Step> steps() {
        return steps;
    }

    public List<Handler> handlers() {
        return frames.handlers();
    }

    public List<Scope> scopes() {
        return scopes;
    }

    public int maxStack() {
        return frames.maxStack();
    }

    public int maxLocals() {
        return method.slots;
    }

    public boolean isForSize() {
        return method.forSize;
    }
}
