package dev.phin.pass;

import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;

/** Watches a pipeline at work: to verify, print or bisect it. */
public interface Observer {
    Observer NONE = new Observer() {};

    /** May the pass run on the function? */
    default boolean before(Pass pass, Function function) {
        return true;
    }

    /** Called once the pass has run on the function or added it. An exception counts as the pass's failure. */
    default void after(Pass pass, Function function) {}

    /** Called once the pass is done with the whole class. */
    default void finished(Pass pass, ClassUnit unit) {}
}
