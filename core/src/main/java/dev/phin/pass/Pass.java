package dev.phin.pass;

import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;

/**
 * A transformation of the IR. One instance serves many threads, so it keeps no state between calls.
 *
 * <p>A pass leaves valid IR with no unreachable block, and reports each change through {@link Context#changed}. It is
 * applied to every method, or the run fails, unless it {@linkplain #isForSize is only for size}.
 */
public interface Pass {
    /** What {@code --passes} and the report call it. */
    String name();

    /** One line on what it does. */
    String description();

    /**
     * Is its only aim to make code smaller? Then a method stays as it came if it gets no smaller, if it cannot be
     * rewritten, or if the pass throws.
     */
    default boolean isForSize() {
        return false;
    }

    /**
     * The same pass with one option set, as by {@code --pass-option NAME.KEY=VALUE}.
     *
     * @throws IllegalArgumentException with a message for the user, if it takes no such key or value
     */
    default Pass withOption(String key, String value) {
        throw new IllegalArgumentException("the pass " + name() + " has no option " + key);
    }

    void run(Function function, Context context);

    /** Runs on a whole class. Override it to work across methods. */
    default void run(ClassUnit unit, Context context) {
        context.forEachFunction(this);
    }
}
