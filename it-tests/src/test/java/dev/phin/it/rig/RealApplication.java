package dev.phin.it.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A small program on real libraries, which its first line names. Its own jar comes first, and it gets the others as arguments. */
public record RealApplication(String name, List<Path> jars, List<Path> libraries) {
    public static final List<String> NAMES =
            List.of("Injection", "Persistence", "Templates", "Search", "Scripts", "Scala", "Kotlin");

    public static RealApplication build(String name) throws IOException {
        String source = "applications/" + name + ".java";
        String needs = Files.readAllLines(Folders.RESOURCES.resolve(source)).getFirst();
        List<Path> libraries =
                Maven.fetch(needs.substring("// needs ".length())).classPath();
        Path jar = Folders.fresh("applications/" + name).resolve("app.jar");
        Jdk.RUNNING
                .tool("jar")
                .with("cfe", jar, "app." + name, "-C", Sources.compile(21, libraries, source), ".")
                .output();
        return new RealApplication(name, new Library(jar, libraries).classPath(), libraries);
    }

    public Path outputFolder() {
        return Folders.fresh("applications/" + name + "/shrunk");
    }

    /** The same jars in another folder. */
    public RealApplication in(Path folder) {
        return new RealApplication(
                name,
                jars.stream().map(jar -> folder.resolve(jar.getFileName())).toList(),
                libraries);
    }

    public Command command() {
        return Jdk.RUNNING
                .tool("java")
                .with("--sun-misc-unsafe-memory-access=allow", "--enable-native-access=ALL-UNNAMED")
                .with("-cp", Command.classPath(jars), "app." + name, libraries)
                .in(Folders.fresh("applications/" + name + "/run"));
    }

    public long size() {
        return jars.stream().mapToLong(jar -> jar.toFile().length()).sum();
    }
}
