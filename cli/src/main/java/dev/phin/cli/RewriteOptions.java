package dev.phin.cli;

import dev.phin.api.Job;
import dev.phin.api.Options;
import dev.phin.archive.ArchiveException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The inputs and outputs of a command that writes code. */
final class RewriteOptions {
    @Parameters(paramLabel = "IN", arity = "1..*", description = "A jar, war, ear, directory or class file.")
    List<Path> inputs = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 1,
            paramLabel = "OUT",
            description = "Where to write; it may be IN. With several inputs, a directory. "
                    + "Default: beside each input, with -optimized or -shrunk in its name.")
    @Nullable
    String output;

    @Option(names = "--in-place", order = 2, description = "Replace each input.")
    boolean inPlace;

    @Option(
            names = {"-n", "--dry-run"},
            order = 3,
            description = "Report what would happen, and write no output.")
    boolean dryRun;

    @Option(names = "--strip-signatures", order = 20, description = "Unsign a signed jar, which is otherwise refused.")
    boolean stripSignatures;

    @Option(
            names = "--self-check",
            order = 21,
            description = "Verify the IR after each pass, write each method anew even if it is no smaller, "
                    + "and fail on any error.")
    boolean selfCheck;

    Options.Builder applyTo(Options.Builder builder) {
        return builder.dryRun(dryRun).stripSignatures(stripSignatures).selfCheck(selfCheck);
    }

    /** The suffix goes into the name of an output that the user has not named. */
    List<Job> jobs(String suffix, Terminal terminal, ReportOption reportOption) throws IOException {
        if (output != null && inPlace) {
            throw terminal.misuse("give either --output or --in-place");
        }
        terminal.checkOutputName(output);
        List<Job> jobs = new ArrayList<>();
        for (Path input : new LinkedHashSet<>(inputs)) {
            Job job = new Job(input, outputFor(input, suffix));
            reportOption.checkSpares(List.of(job.input(), job.output()));
            jobs.add(job);
        }
        return jobs;
    }

    private Path outputFor(Path input, String suffix) throws IOException {
        if (inPlace) {
            return input;
        }
        if (output != null) {
            Path given = Path.of(output);
            boolean folder = output.endsWith("/") || output.endsWith(File.separator) || Files.isDirectory(given);
            return inputs.size() > 1 || (folder && !Files.isDirectory(input)) ? given.resolve(name(input)) : given;
        }
        String name = name(input);
        int dot = name.lastIndexOf('.');
        int end = dot <= 0 || Files.isDirectory(input) ? name.length() : dot;
        Path named = input.endsWith(name) ? input : input.toAbsolutePath().normalize();
        return named.resolveSibling(name.substring(0, end) + suffix + name.substring(end));
    }

    private static String name(Path input) throws IOException {
        Path name = input.toAbsolutePath().normalize().getFileName();
        if (name == null) {
            throw new ArchiveException(input, "has no name from which to make the output's");
        }
        return name.toString();
    }
}
