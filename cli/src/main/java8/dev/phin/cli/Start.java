package dev.phin.cli;

/** The jar's main class. It is compiled for Java 8, so that an old JVM gets as far as saying what it lacks. */
public final class Start {
    private static final int REQUIRED = 25;

    private Start() {}

    public static void main(String[] args) {
        String version = System.getProperty("java.specification.version");
        if (version.startsWith("1.") || Integer.parseInt(version) < REQUIRED) {
            System.err.println("phin: needs Java " + REQUIRED + " or later, but " + System.getProperty("java.home")
                    + " is Java " + version);
            System.exit(1);
        }
        Main.main(args);
    }
}
