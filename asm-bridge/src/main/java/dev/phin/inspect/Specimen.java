package dev.phin.inspect;

import dev.phin.engine.ClassOptimizer;
import dev.phin.engine.ClassResult;
import dev.phin.ir.ClassUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One class of an input. */
public final class Specimen {
    private final String location;
    private final byte[] bytes;
    private final ClassOptimizer engine;

    public Specimen(String location, byte[] bytes, ClassOptimizer engine) {
        this.location = location;
        this.bytes = bytes;
        this.engine = engine;
    }

    /** How messages name the file. */
    public String location() {
        return location;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Lifts the methods that the options allow, and says what is wrong with the class or a method that it cannot. */
    public @Nullable ClassUnit lift(Consumer<String> problems) {
        return engine.lift(bytes, problem -> problems.accept(location + ": " + problem));
    }

    /** What {@code optimize} makes of the class. */
    public ClassResult optimize() {
        return engine.optimize(bytes);
    }
}
