package dev.phin.it.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A program in {@code workloads/} that puts one library to work. It is a {@code Callable} whose result is the same at
 * every call, and its first line names the library.
 */
public final class Workload {
    private static final String HEADER = "// library: ";

    private final String name;
    private Path classes;

    private Workload(String name) {
        this.name = name;
    }

    /** What a run gave: a digest of the result, the time of the first calls, and of one call when fully warm. */
    public record Timing(String answer, double firstMillis, double peakMillis) {}

    public static Workload named(String name) {
        return new Workload(name);
    }

    /** As {@link Maven} names it. */
    public String library() {
        try {
            return Files.readAllLines(Folders.RESOURCES.resolve(source()))
                    .getFirst()
                    .substring(HEADER.length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Calls it once. */
    public String answer(Jdk jdk, Library library) {
        return run(jdk.quickJava(), library, 1, 0).answer();
    }

    /** Makes the first calls, and then goes on for some seconds. */
    public Timing run(Command java, Library library, int firstCalls, double seconds) {
        if (classes == null) {
            classes = Sources.compile(8, library.classPath(), source(), "probes/Repeat.java");
        }
        List<Path> classPath = new ArrayList<>(library.classPath());
        classPath.add(classes);
        List<String> lines = java.with("-cp", Command.classPath(classPath), "Repeat", name, firstCalls, seconds)
                .output()
                .lines()
                .toList();
        String[] fields = lines.getLast().split(" ", -1);
        return new Timing(fields[0], Double.parseDouble(fields[1]), Double.parseDouble(fields[2]));
    }

    private String source() {
        return "workloads/" + name + ".java";
    }

    @Override
    public String toString() {
        return name;
    }
}
