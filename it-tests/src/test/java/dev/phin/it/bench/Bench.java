package dev.phin.it.bench;

import java.io.IOException;
import java.util.Arrays;

/** What {@code ./bench} starts. */
public final class Bench {
    private static final String USAGE = """
        Usage: ./bench BENCHMARK [NAME...]
          demo     LAPACK before and after phin optimize, in a few seconds
          huge     libraries with huge methods: original, with HotSpot's limit lifted, and optimized
          speed    Phin's own time and memory, beside ProGuard and R8
          shrink   phin shrink on real applications, and their speed before and after
          growth   Phin's work on ten times the input
          threads  what more threads gain in a warm JVM
        Names pick rows of the table.""";

    private Bench() {}

    public static void main(String[] args) throws IOException {
        Choice choice = new Choice(Arrays.stream(args).skip(1).toList());
        try {
            switch (args.length == 0 ? "" : args[0]) {
                case "demo" -> HugeMethods.demo();
                case "huge" -> HugeMethods.run(choice);
                case "speed" -> Speed.run(choice);
                case "shrink" -> Shrinking.run(choice);
                case "growth" -> Growth.run(choice);
                case "threads" -> Scaling.run(choice);
                default -> throw new Choice.Unknown(USAGE);
            }
        } catch (Choice.Unknown e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }
}
