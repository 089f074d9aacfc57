package dev.phin.it.shrink;

import dev.phin.it.files.Run;
import dev.phin.it.rig.Sources;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A merged jar: a main class that calls {@code lib.Lib.run(String)}, and that library. */
public record Application(Path jar) {
    static final Object[] RENAMED = {"--preset", "size", "--rename"};
    static final Object[] RULES_ONLY = {"--preset", "size", "--rename", "--rules-only", "--keep", "app.Main"};
    private static final String MAIN = """
        package app;
        public class Main {
            public static void main(String[] args) throws Throwable { System.out.println(run(args[0])); }
            public static String run(String input) throws Throwable { return String.valueOf(lib.Lib.run(input)); }
        }""";

    /** {@code types} are nested in {@code Lib}. Resources come as a name and then its text. */
    public static Application of(Path folder, String body, String types, String... resources) throws IOException {
        return of(17, folder, body, types, resources);
    }

    static Application of(int release, Path folder, String body, String types, String... resources) throws IOException {
        String library = """
            package lib;
            import java.io.*;
            import java.lang.invoke.*;
            import java.util.*;
            public class Lib {
                public static Object run(String input) throws Throwable { %s }
                %s
            }
            class Unused { public void neverCalled() {} }""".formatted(body, types);
        Path classes = folder.resolve("classes");
        List<Path> sources =
                List.of(write(folder.resolve("Main.java"), MAIN), write(folder.resolve("Lib.java"), library));
        Sources.compile(release, List.of(), sources, classes);
        for (int i = 0; i < resources.length; i += 2) {
            write(classes.resolve(resources[i]), resources[i + 1]);
        }
        Path jar = folder.resolve("app.jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cfe", jar.toString(), "app.Main", "-C", classes.toString(), ".");
        return new Application(jar);
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    Path output() {
        return jar.resolveSibling("shrunk-" + jar.getFileName());
    }

    Path mapping() {
        return jar.resolveSibling(jar.getFileName().toString().replace(".jar", ".mapping"));
    }

    Run tryToShrink(Object... options) {
        List<Object> args = new ArrayList<>(List.of("shrink", jar, "-o", output(), "--self-check"));
        args.addAll(List.of(options));
        return Run.phin(args.toArray());
    }

    Application shrink(Object... options) {
        tryToShrink(options).succeeds();
        return new Application(output());
    }

    String run(String input) throws Throwable {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        URL[] path = {jar.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            return (String)
                    loader.loadClass("app.Main").getMethod("run", String.class).invoke(null, input);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } finally {
            Thread.currentThread().setContextClassLoader(context);
        }
    }

    List<String> names() throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile());
                Stream<? extends ZipEntry> entries = zip.stream()) {
            return entries.map(ZipEntry::getName).toList();
        }
    }
}
