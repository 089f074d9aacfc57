package dev.phin.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code phin} command. */
@Command(name = "phin", version = "phin 0.1.0", mixinStandardHelpOptions = true)
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main()).execute(args));
    }
}
