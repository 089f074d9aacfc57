package dev.phin.it.bench;

import dev.phin.api.MethodSplitter;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import java.io.IOException;
import java.nio.file.Path;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Programs that use Phin as a library, in a JVM with default flags. */
public final class Embedded {
    private Embedded() {}

    public static void main(String[] args) throws IOException {
        Path input = Path.of(args[1]);
        if (args[0].equals("optimizer")) {
            new Optimizer(Options.defaults()).optimize(input, Path.of(args[2]));
        } else {
            Classes.forEach(input, bytes -> new ClassReader(bytes).accept(new MethodSplitter(new ClassWriter(0)), 0));
        }
    }
}
