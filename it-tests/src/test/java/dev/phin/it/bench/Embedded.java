package dev.phin.it.bench;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import java.io.IOException;
import java.nio.file.Path;

/** A program that uses Phin as a library, in a JVM with default flags. */
public final class Embedded {
    private Embedded() {}

    public static void main(String[] args) throws IOException {
        new Optimizer(Options.defaults()).optimize(Path.of(args[1]), Path.of(args[2]));
    }
}
