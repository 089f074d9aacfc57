package dev.phin.it.bench;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** ProGuard and R8, held to what Phin promises: they may change method bodies, and must keep all else. */
final class Peers {
    private static final String KEEP_THE_REST = """
        -dontshrink
        -dontobfuscate
        -keepattributes *
        -keepparameternames
        -dontwarn
        -dontnote
        """;

    private Peers() {}

    static Command proguard(Library input, Path output) throws IOException {
        StringBuilder rules = new StringBuilder(KEEP_THE_REST + """
            -keep,allowoptimization class ** { *; }
            -optimizations code/*
            -injars '%s'(!META-INF/versions/**)
            -outjars '%s'
            """.formatted(input.jar(), output));
        List<Path> libraries = new ArrayList<>(input.dependencies());
        libraries.add(platform());
        for (Path library : libraries) {
            rules.append("-libraryjars '").append(library).append("'(!**.jar;!**module-info.class)\n");
        }
        return start("com.guardsquare:proguard-base:7.10.0", "proguard.ProGuard")
                .with("@" + save(rules, output));
    }

    static Command r8(Library input, Path output) throws IOException {
        Command r8 = start("com.android.tools:r8:9.6.3", "com.android.tools.r8.R8")
                .with("--release", "--classfile", "--no-desugaring", "--lib", Jdk.RUNNING.home(), "--output", output)
                .with("--pg-conf", save(KEEP_THE_REST + "-keep class ** { *; }", output));
        for (Path dependency : input.dependencies()) {
            r8 = r8.with("--classpath", dependency);
        }
        return r8.with(input.jar());
    }

    /** The JDK's modules that libraries commonly use, as a jar: ProGuard reads no image, and a JDK may have no jmods. */
    private static Path platform() throws IOException {
        Path jar = Folders.fresh("platform").resolve("platform.jar");
        FileSystem image = FileSystems.getFileSystem(URI.create("jrt:/"));
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            for (String name : List.of("base", "desktop", "logging", "management", "naming", "sql", "xml")) {
                Path module = image.getPath("/modules/java." + name);
                try (Stream<Path> files = Files.walk(module)) {
                    for (Path file : files.filter(it -> it.toString().matches(".*(?<!module-info)\\.class"))
                            .distinct()
                            .toList()) {
                        out.putNextEntry(new ZipEntry(module.relativize(file).toString()));
                        Files.copy(file, out);
                    }
                }
            }
        }
        return jar;
    }

    private static Command start(String artifact, String main) {
        return Jdk.RUNNING.tool(
                "java", "-cp", Command.classPath(Maven.fetch(artifact).classPath()), main);
    }

    private static Path save(CharSequence rules, Path output) throws IOException {
        return Files.writeString(output.resolveSibling("rules.pro"), rules);
    }
}
