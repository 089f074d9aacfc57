package dev.phin.cli;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.ClassPath;
import dev.phin.pass.Pass;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The option that brings in the user's own passes. */
final class PassPath {
    @Option(
            names = "--pass-path",
            order = 15,
            paramLabel = "PATH",
            description = "Jars or directories with passes of your own, which join the presets.")
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--pass-option",
            order = 15,
            paramLabel = "NAME.KEY=VALUE",
            description = "An option for a pass of your own. Repeatable.")
    List<String> options = new ArrayList<>();

    List<Pass> load() throws IOException {
        List<Pass> passes = find();
        for (String option : options) {
            Matcher parts = Pattern.compile("(?s)([^=]+?)\\.([^.=]+)=(.*)").matcher(option);
            if (!parts.matches()) {
                throw new IOException("--pass-option " + option + ": expected NAME.KEY=VALUE");
            }
            if (passes.stream().noneMatch(pass -> pass.name().equals(parts.group(1)))) {
                throw new IOException("--pass-option " + option + ": the pass path has no pass " + parts.group(1));
            }
            try {
                passes.replaceAll(pass ->
                        pass.name().equals(parts.group(1)) ? pass.withOption(parts.group(2), parts.group(3)) : pass);
            } catch (IllegalArgumentException e) {
                throw new IOException("--pass-option " + option + ": " + e.getMessage(), e);
            }
        }
        return passes;
    }

    /** Their loader stays open, because passes load classes as they run. */
    private List<Pass> find() throws IOException {
        List<Pass> passes = new ArrayList<>();
        if (paths.isEmpty()) {
            return passes;
        }
        List<URL> urls = new ArrayList<>();
        for (String list : paths) {
            for (Path path : ClassPath.parse(list)) {
                if (!Files.exists(path)) {
                    throw new ArchiveException(path, "not found, though it is on the pass path");
                }
                urls.add(path.toUri().toURL());
            }
        }
        String location = String.join(", ", paths);
        try {
            ServiceLoader.load(Pass.class, new URLClassLoader(urls.toArray(new URL[0]), Pass.class.getClassLoader()))
                    .forEach(passes::add);
        } catch (ServiceConfigurationError | LinkageError e) {
            String cause = e.getCause() == null ? "" : ": " + e.getCause();
            throw new IOException(location + ": cannot load a pass: " + e.getMessage() + cause, e);
        }
        if (passes.isEmpty()) {
            throw new IOException(
                    location + ": holds no pass; name its class in META-INF/services/" + Pass.class.getName());
        }
        return passes;
    }
}
