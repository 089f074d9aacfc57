package dev.phin.pass;

import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;

/**
 * A transformation of the IR. One instance serves many threads, so it keeps no state between calls.
 *
 * <p>A pass leaves valid IR with no unreachable block, and reports each change through {@link Context#changed}. If it
 * throws, the methods that it was given are kept as they came.
 */
public interface Pass {
    /** What {@code --passes} and the report call it. */
    String name();

    /** One line on what it does. */
    String description();

    void run(Function function, Context context);

    /** Runs on a whole class. Override it to work across methods. */
    default void run(ClassUnit unit, Context context) {
        context.forEachFunction(this);
    }
}
