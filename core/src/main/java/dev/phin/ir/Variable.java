package dev.phin.ir;

import org.jspecify.annotations.Nullable;

/**
 * A local variable of the input, which several values may share. It has a name if the class has debug data, and
 * otherwise stands for a slot.
 */
public final class Variable {
    private final int slot;
    private final @Nullable String name;
    private final String descriptor;
    private final @Nullable String signature;
    private final boolean parameter;
    private int stores;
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

    /** Its type annotations, which only lifting and lowering look into. */
    public @Nullable Object annotations() {
        return annotations;
    }

    public void setAnnotations(@Nullable Object annotations) {
        this.annotations = annotations;
    }
}
