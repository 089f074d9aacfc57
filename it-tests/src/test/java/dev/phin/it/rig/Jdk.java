package dev.phin.it.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An installed JDK. */
public record Jdk(int version, Path home) {
    public static final Jdk RUNNING = new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));

    private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(?:1\\.)?(\\d+)");

    /** The one that a variable such as {@code JDK25} names, or else the running one or one installed beside it. */
    public static Jdk find(int version) {
        String named = System.getenv("JDK" + version);
        if (named != null) {
            return new Jdk(version, Path.of(named).toAbsolutePath());
        }
        try (Stream<Path> beside = Files.list(RUNNING.home.getParent())) {
            for (Path home :
                    Stream.concat(Stream.of(RUNNING.home), beside.sorted()).toList()) {
                Path release = home.resolve("release");
                Matcher found = VERSION.matcher(Files.exists(release) ? Files.readString(release) : "");
                if (found.find() && Integer.parseInt(found.group(1)) == version) {
                    return new Jdk(version, home);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new IllegalStateException("set JDK" + version + " to the home of a JDK " + version);
    }

    public Command tool(String name, Object... arguments) {
        return Command.of(home.resolve("bin").resolve(name)).with(arguments);
    }

    /** A JVM for short runs whose speed does not matter. */
    public Command quickJava(Object... arguments) {
        return tool("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC").with(arguments);
    }

    @Override
    public String toString() {
        return "JDK " + version;
    }
}
