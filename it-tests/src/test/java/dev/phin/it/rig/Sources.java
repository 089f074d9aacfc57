package dev.phin.it.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles the programs among the test resources. They need libraries, or an older Java, that the tests do not. */
public final class Sources {
    private Sources() {}

    /** Returns the folder of the classes, which is named after the first source. */
    public static Path compile(int release, List<Path> classPath, String... resources) {
        Path classes = Folders.fresh("classes/" + resources[0].replace(".java", ""));
        return compile(
                release,
                classPath,
                Stream.of(resources).map(Folders.RESOURCES::resolve).toList(),
                classes);
    }

    public static Path compile(int release, List<Path> classPath, List<Path> sources, Path classes, String... options) {
        List<String> arguments = new ArrayList<>(List.of("-g", "-proc:none", "-encoding", "UTF-8"));
        arguments.addAll(List.of("--release", String.valueOf(release), "-d", classes.toString()));
        arguments.addAll(List.of("-cp", Command.classPath(classPath)));
        arguments.addAll(List.of(options));
        sources.forEach(source -> arguments.add(source.toString()));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new)) != 0) {
            throw new IllegalStateException(messages.toString(UTF_8));
        }
        return classes;
    }
}
