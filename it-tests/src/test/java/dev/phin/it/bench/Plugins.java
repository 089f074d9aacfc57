package dev.phin.it.bench;

import dev.phin.api.Optimizer;
import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Maven;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Installs the plugins, and starts builds that use them. Their cache and Gradle's daemon are the benchmark's own. */
final class Plugins {
    static final String VERSION = Optimizer.class.getPackage().getImplementationVersion();

    private static final Path CACHE = Folders.WORK.resolve("speed/cache");
    private static final Command GRADLE = Command.of(
            "env",
            "PHIN_CACHE=" + CACHE,
            "gradle",
            "--quiet",
            "--gradle-user-home",
            Folders.WORK.resolve("speed/gradle"));

    private static final Set<String> installed = new HashSet<>();
    private static final Set<String> warm = new HashSet<>();

    private Plugins() {}

    static Command maven(Path project, Object... arguments) {
        install("maven-plugin");
        return Maven.command("-Dphin.cache=" + CACHE).with(arguments).in(project);
    }

    static Command gradle(Path project, Object... arguments) {
        if (install("gradle-plugin")) {
            Runtime.getRuntime().addShutdownHook(new Thread(GRADLE.with("--stop")::output));
        }
        return GRADLE.with(arguments).in(project);
    }

    private static boolean install(String module) {
        boolean isNew = installed.add(module);
        if (isNew) {
            Maven.command("install", "-Dquick", "-Pgradle", "--projects", module, "--also-make")
                    .output();
        }
        return isNew;
    }

    /** With nothing to reuse, but not the first of its kind, which downloads, starts a daemon and caches classes. */
    static Command clean(String kind, Command build) {
        if (warm.add(kind)) {
            build.output();
            Folders.fresh(
                    Folders.WORK.relativize(build.folder().resolve("target")).toString());
            Folders.fresh(
                    Folders.WORK.relativize(build.folder().resolve("build")).toString());
        }
        Folders.fresh("speed/cache/results");
        return build;
    }
}
