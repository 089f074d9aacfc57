package dev.phin.ir;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A local variable of the input, which several values may share. It has a name if the class has debug data, and
 * otherwise stands for a slot.
 */
public final class Variable {
    /** What the variables of a method held in the input, line by line. */
    public interface History {
        /**
         * Does the variable hold this {@linkplain Value#original value} somewhere on the line? With {@code atCalls}, it
         * must also hold no other at any call there.
         */
        boolean holds(Variable variable, Value value, int line, boolean atCalls);

        /** The slots that do not hold one value throughout both lines, or null if any may not. */
        default @Nullable BitSet changingSlots(int line, int otherLine) {
            return null;
        }
    }

    private final int slot;
    private final @Nullable String name;
    private final String descriptor;
    private final @Nullable String signature;
    private final boolean parameter;
    private int stores;
    private int scopeStart = Integer.MAX_VALUE;
    private int scopeEnd;
    private @Nullable History history;
    private @Nullable Object annotations;

    public Variable(int slot, @Nullable String name, String descriptor, @Nullable String signature, boolean parameter) {
        this.slot = slot;
        this.name = name;
        this.descriptor = descriptor;
        this.signature = signature;
        this.parameter = parameter;
    }

    /** Its slot in the input. */
    public int slot() {
        return slot;
    }

    public @Nullable String name() {
        return name;
    }

    public String descriptor() {
        return descriptor;
    }

    public @Nullable String signature() {
        return signature;
    }

    public boolean isParameter() {
        return parameter;
    }

    /** Where its scope starts, counted in instructions of the input. Without a scope, that is past its end. */
    public int scopeStart() {
        return scopeStart;
    }

    public int scopeEnd() {
        return scopeEnd;
    }

    public void extendScope(int start, int end) {
        scopeStart = Math.min(scopeStart, start);
        scopeEnd = Math.max(scopeEnd, end);
    }

    /** How many instructions of the input assign it. */
    public int stores() {
        return stores;
    }

    /** Does it hold one value after another? */
    public boolean isReassigned() {
        return stores > (parameter ? 0 : 1);
    }

    public void countStore() {
        stores++;
    }

    /** Null if it has no name or only one value, so that a debugger cannot show the wrong one of its values. */
    public @Nullable History history() {
        return history;
    }

    public void setHistory(History history) {
        this.history = history;
    }

    /** Its type annotations, which only lifting and lowering look into. */
    public @Nullable Object annotations() {
        return annotations;
    }

    public void setAnnotations(@Nullable Object annotations) {
        this.annotations = annotations;
    }
}
