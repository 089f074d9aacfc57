package dev.phin.it.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Has Maven fetch libraries. Each gets a generated POM, and so a class path of its own, which the dependencies of one
 * module could not give.
 *
 * <p>A library is named by {@code group:artifact:version[:classifier]}. More such words add to its dependencies.
 */
public final class Maven {
    private static final Path PROJECTS = Folders.WORK.resolve("libraries");
    private static final String CLASS_PATH = "classpath.txt";

    private Maven() {}

    public static Command command(Object... arguments) {
        String script = File.separatorChar == '/' ? "mvn" : "mvn.cmd";
        String home = System.getProperty("maven.home");
        return Command.of(home == null ? script : Path.of(home, "bin", script), "--batch-mode", "--quiet")
                .with(arguments);
    }

    public static Library fetch(String library) {
        return fetch(List.of(library)).getFirst();
    }

    public static synchronized List<Library> fetch(List<String> libraries) {
        try {
            StringBuilder modules = new StringBuilder();
            for (String library : new LinkedHashSet<>(libraries)) {
                if (known(library).isEmpty()) {
                    Path folder = Files.createDirectories(PROJECTS.resolve(idOf(library)));
                    Files.writeString(folder.resolve("pom.xml"), pom(idOf(library), dependencies(library)));
                    modules.append("<module>").append(idOf(library)).append("</module>");
                }
            }
            if (!modules.isEmpty()) {
                Files.writeString(PROJECTS.resolve("pom.xml"), pom("all", "<modules>" + modules + "</modules>"));
                command("--fail-at-end", "--threads", 4, "-Dmdep.outputFile=" + CLASS_PATH)
                        .with("org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath")
                        .in(PROJECTS)
                        .output();
            }
            List<Library> fetched = new ArrayList<>();
            for (String library : libraries) {
                fetched.add(known(library).orElseThrow());
            }
            return fetched;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The libraries in files among the test resources: one a line, between lines of comment. */
    public static List<Library> fetchLists(String... resources) {
        List<String> lines = new ArrayList<>();
        try {
            for (String resource : resources) {
                lines.addAll(Files.readAllLines(Folders.RESOURCES.resolve(resource)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fetch(lines.stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList());
    }

    private static Optional<Library> known(String library) throws IOException {
        Path file = PROJECTS.resolve(idOf(library)).resolve(CLASS_PATH);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        List<Path> jars = Stream.of(Files.readString(file).split(File.pathSeparator))
                .map(Path::of)
                .toList();
        return Optional.of(new Library(jars.getFirst(), jars.subList(1, jars.size())))
                .filter(found -> jars.stream().allMatch(Files::exists));
    }

    private static String idOf(String library) {
        return library.split(":", -1)[1] + "-" + UUID.nameUUIDFromBytes(library.getBytes(UTF_8));
    }

    private static String dependencies(String library) {
        StringBuilder xml = new StringBuilder("<dependencies>");
        for (String artifact : library.split(" +", -1)) {
            String[] parts = artifact.split(":", -1);
            xml.append("""
                <dependency>
                  <groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><classifier>%s</classifier>
                </dependency>
                """.formatted(parts[0], parts[1], parts[2], parts.length > 3 ? parts[3] : ""));
        }
        return xml + "</dependencies>";
    }

    private static String pom(String id, String body) {
        return """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>dev.phin.libraries</groupId><artifactId>%s</artifactId><version>1</version>
              <packaging>pom</packaging>
              %s
            </project>
            """.formatted(id, body);
    }
}
