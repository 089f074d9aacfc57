package dev.phin.it.rig;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A jar and what it needs at run time. */
public record Library(Path jar, List<Path> dependencies) {

    public String name() {
        return jar.getFileName().toString().replace(".jar", "");
    }

    public List<Path> classPath() {
        List<Path> all = new ArrayList<>(List.of(jar));
        all.addAll(dependencies);
        return all;
    }

    public Library withJar(Path other) {
        return new Library(other, dependencies);
    }

    /** The same jar with its dependencies missing. */
    public Library alone() {
        return new Library(jar, List.of());
    }

    @Override
    public String toString() {
        return name();
    }
}
