package dev.phin.it.bench;

import static dev.phin.it.bench.BootProject.changed;
import static dev.phin.it.bench.Sample.BOOT;
import static dev.phin.it.bench.Sample.CLASS;
import static dev.phin.it.bench.Sample.KOTLIN;
import static dev.phin.it.bench.Sample.MID;
import static dev.phin.it.bench.Sample.SMALL;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * Something to time, and the samples that it gets unless others are named.
 *
 * @param isSubtracted whether what counts is its difference from another row, which one run would leave to chance
 */
record Task(String name, Setup setup, Set<Sample> usual, boolean isSubtracted) {
    private static final Command PHIN = Command.of(Folders.ROOT.resolve("phin"));
    private static final Command JAVA = Jdk.RUNNING.tool("java");
    private static final Command JAR = JAVA.with("-jar", Folders.ROOT.resolve("target/launcher/phin.jar"));
    private static final Command EMBEDDED =
            JAVA.with("-cp", System.getProperty("java.class.path"), Embedded.class.getName());

    static final List<Task> ALL = List.of(
            task("optimize", (in, out) -> optimize(PHIN, in, out), Sample.values()),
            task("size", (in, out) -> optimize(PHIN, in, out).with("--preset", "size"), CLASS, SMALL, MID, BOOT),
            task("shrink", (in, out) -> PHIN.with("shrink", in.jar(), "-o", out), BOOT),
            task("proguard", Peers::proguard, SMALL, MID),
            task("r8", Peers::r8, SMALL, MID),
            task("java-jar", (in, out) -> optimize(JAR, in, out), CLASS, SMALL, MID, BOOT),
            task("check", (in, out) -> PHIN.with("check", in.jar()), CLASS, SMALL, BOOT, KOTLIN),
            task("ir", (in, out) -> PHIN.with("ir", in.jar()), CLASS, SMALL),
            task("opt", Task::opt, CLASS),
            task("json-report", (in, out) -> report(in, out, "report.json"), CLASS, SMALL),
            task("html-report", (in, out) -> report(in, out, "report.html"), CLASS, SMALL),
            task("library", (in, out) -> EMBEDDED.with("optimizer", in.jar(), out), CLASS, SMALL),
            task("visitor", (in, out) -> EMBEDDED.with("visitor", in.jar()), CLASS, SMALL, MID),
            build("maven-alone", (in, out) -> maven(false, in, out), SMALL, BOOT),
            build("maven-optimize", (in, out) -> maven(true, in, out), SMALL, BOOT),
            task("maven-optimize-again", (in, out) -> again(maven(true, in, out)), SMALL, BOOT),
            build("maven-alone-changed", (_, out) -> changed(BootProject.maven(false, out.getParent())), BOOT),
            build("maven-optimize-changed", (_, out) -> changed(BootProject.maven(true, out.getParent())), BOOT),
            build("gradle-alone", (_, out) -> gradle(false, out), BOOT),
            build("gradle-optimize", (_, out) -> gradle(true, out), BOOT),
            build("gradle-alone-changed", (_, out) -> changed(BootProject.gradle(false, out.getParent())), BOOT),
            build("gradle-optimize-changed", (_, out) -> changed(BootProject.gradle(true, out.getParent())), BOOT),
            task("maven-classes", (in, out) -> MavenProject.build("optimize-classes", in, out), SMALL),
            task("maven-classes-again", (in, out) -> again(MavenProject.build("optimize-classes", in, out)), SMALL),
            task("maven-check", (in, out) -> MavenProject.build("check", in, out), SMALL));

    interface Setup {
        /** Does what must not be timed, in the output's empty folder, and returns what must. */
        Command prepare(Library input, Path output) throws IOException;
    }

    private static Task task(String name, Setup setup, Sample... usual) {
        return new Task(name, setup, Set.of(usual), false);
    }

    private static Task build(String name, Setup setup, Sample... usual) {
        return new Task(name, setup, Set.of(usual), true);
    }

    private static Command optimize(Command phin, Library input, Path output) {
        Command command = phin.with("optimize", input.jar(), "-o", output);
        return input.dependencies().isEmpty() ? command : command.with("-cp", Command.classPath(input.dependencies()));
    }

    private static Command report(Library input, Path output, String file) {
        return optimize(PHIN, input, output).with("--report", output.resolveSibling(file));
    }

    private static Command opt(Library input, Path output) throws IOException {
        return PHIN.with(
                "opt",
                Files.writeString(
                        output.resolveSibling("input.ir"),
                        PHIN.with("ir", input.jar()).output()));
    }

    private static Command maven(boolean withPhin, Library input, Path output) throws IOException {
        return input.jar().startsWith(Sample.BOOT_PROJECT)
                ? Plugins.clean("maven boot " + withPhin, BootProject.maven(withPhin, output.getParent()))
                : MavenProject.build(withPhin ? "optimize" : "", input, output);
    }

    private static Command gradle(boolean withPhin, Path output) throws IOException {
        return Plugins.clean("gradle " + withPhin, BootProject.gradle(withPhin, output.getParent()));
    }

    private static Command again(Command build) {
        build.output();
        return build;
    }

    @Override
    public String toString() {
        return name;
    }
}
