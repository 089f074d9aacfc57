package dev.phin.build;

import dev.phin.api.CheckReport;
import dev.phin.api.HeapTooSmallException;
import dev.phin.api.Job;
import dev.phin.api.JsonReport;
import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.api.Progress;
import dev.phin.api.Report;
import dev.phin.api.ShrinkOptions;
import dev.phin.api.ShrinkReport;
import dev.phin.api.SignedInputException;
import dev.phin.api.Summary;
import dev.phin.api.Text;
import dev.phin.archive.Entry;
import dev.phin.archive.Input;
import dev.phin.archive.Staging;
import dev.phin.build.Request.Option;
import dev.phin.build.Transcript.Kind;
import dev.phin.engine.SelfCheckException;
import dev.phin.pass.Pass;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;

/** Does what a request asks, with the passes on its own class path. It is the main class of a {@link Fork}. */
public final class Worker {
    static final String KEY = "phin";

    private static final List<Option> FILES = List.of(
            Option.INPUT,
            Option.OUTPUT,
            Option.DESTINATION,
            Option.RULES,
            Option.LOADED,
            Option.MAPPING,
            Option.PROFILE,
            Option.BASELINE);

    private final Request request;
    private final Transcript transcript = new Transcript();

    private Worker(Request request) {
        this.request = request;
    }

    /** Reads a request from the first file, and saves its transcript in the second. */
    public static void main(String[] files) throws IOException {
        new Worker(Request.readFrom(Path.of(files[0]))).perform().save(Path.of(files[1]), KEY);
    }

    private Transcript perform() {
        try {
            checkReport();
            transcript.add(Kind.INVOCATION, invocation());
            Optimizer optimizer = new Optimizer(options(request).build());
            switch (request.command()) {
                case OPTIMIZE -> optimize(optimizer);
                case SHRINK -> shrink(optimizer);
                case CHECK -> check(optimizer);
            }
        } catch (SignedInputException e) {
            fault(e.getMessage() + "; put Phin before the plugin that signs it, or set phin.stripSignatures");
        } catch (IOException
                | UncheckedIOException
                | IllegalArgumentException
                | SelfCheckException
                | ServiceConfigurationError e) {
            fault(String.valueOf(e.getMessage()));
        } catch (OutOfMemoryError e) {
            fault(HeapTooSmallException.advice());
        }
        return transcript;
    }

    /** It leaves out paths, which differ from one machine's build to another's. */
    private String invocation() {
        StringBuilder text =
                new StringBuilder("phin " + request.command().name().toLowerCase(Locale.ROOT) + ", in a build");
        for (Option option : Option.values()) {
            boolean isPath = FILES.contains(option)
                    || List.of(Option.CLASS_PATH, Option.CACHE, Option.JDK, Option.REPORT)
                            .contains(option);
            if (!isPath && !request.all(option).isEmpty()) {
                text.append(' ')
                        .append(option.name().toLowerCase(Locale.ROOT))
                        .append('=')
                        .append(String.join(",", request.all(option)));
            }
        }
        return text.toString();
    }

    private void checkReport() throws IOException {
        List<Path> others = new ArrayList<>();
        for (Option option : FILES) {
            others.addAll(request.paths(option));
        }
        for (Path report : request.paths(Option.REPORT)) {
            Staging.checkSpares(report, others, "the report; give it a name of its own, such as report.json");
        }
    }

    private void fault(String message) {
        transcript.add(Kind.FAULT, Text.printable(message));
    }

    private static Options.Builder options(Request request) {
        List<Pass> extraPasses = new ArrayList<>();
        for (Pass pass : ServiceLoader.load(Pass.class, Worker.class.getClassLoader())) {
            extraPasses.add(pass);
        }
        Options.Builder options = Options.builder()
                .preset(preset(Objects.requireNonNullElse(request.get(Option.PRESET), "default")))
                .passes(request.all(Option.PASSES).isEmpty() ? null : request.all(Option.PASSES))
                .disabledPasses(request.all(Option.DISABLE))
                .extraPasses(extraPasses)
                .includes(request.all(Option.INCLUDE))
                .excludes(request.all(Option.EXCLUDE))
                .classPath(request.paths(Option.CLASS_PATH))
                .jdk(request.path(Option.JDK))
                .selfCheck(request.is(Option.SELF_CHECK))
                .stripSignatures(request.is(Option.STRIP_SIGNATURES))
                .dryRun(request.is(Option.DRY_RUN))
                .profile(request.path(Option.PROFILE))
                .baseline(request.path(Option.BASELINE));
        for (String limit : request.all(Option.SPLIT_LIMIT)) {
            options.splitLimit(Integer.parseInt(limit));
        }
        for (String threads : request.all(Option.THREADS)) {
            options.threads(Integer.parseInt(threads));
        }
        return options;
    }

    private static Preset preset(String name) {
        for (Preset preset : Preset.values()) {
            if (preset.name().equalsIgnoreCase(name)) {
                return preset;
            }
        }
        throw new IllegalArgumentException("there is no preset named " + name + "; there are "
                + Arrays.toString(Preset.values()).toLowerCase(Locale.ROOT));
    }

    private List<Job> jobs() {
        List<Path> outputs = request.paths(Option.OUTPUT);
        List<Job> jobs = new ArrayList<>();
        for (Path input : request.paths(Option.INPUT)) {
            jobs.add(new Job(input, outputs.get(jobs.size())));
        }
        return jobs;
    }

    private void optimize(Optimizer optimizer) throws IOException {
        Path cache = request.path(Option.CACHE);
        Report report = (cache == null ? optimizer : optimizer.withCache(cache)).optimize(jobs(), Progress.NONE);
        Path destination = request.path(Option.DESTINATION);
        report = destination == null ? report : report.withOutput(destination);
        transcript.add(Summary.of(report, request.is(Option.VERBOSE)));
        transcript.add(Kind.REPORT, request.get(Option.REPORT) != null ? JsonReport.of(report) : "");
    }

    private void shrink(Optimizer optimizer) throws IOException {
        ShrinkOptions options = ShrinkOptions.builder()
                .mainClasses(request.all(Option.MAIN))
                .own(own())
                .keep(request.all(Option.KEEP))
                .rules(request.paths(Option.RULES))
                .loaded(request.paths(Option.LOADED))
                .why(request.all(Option.WHY))
                .platforms(request.all(Option.PLATFORM))
                .rulesOnly(request.is(Option.RULES_ONLY))
                .rename(request.is(Option.RENAME))
                .mapping(request.path(Option.MAPPING))
                .build();
        ShrinkReport report = optimizer.shrink(jobs(), options, Progress.NONE);
        Path destination = request.path(Option.DESTINATION);
        report = destination == null ? report : report.withOutput(destination);
        Summary summary = Summary.of(report, request.is(Option.VERBOSE));
        summary.findings().forEach(answer -> transcript.add(Kind.INFO, answer));
        transcript.add(summary);
        transcript.add(Kind.REPORT, request.get(Option.REPORT) != null ? JsonReport.of(report) : "");
    }

    /** What is named as own code stays whole, so shrinking by rules alone has no default. */
    private List<String> own() throws IOException {
        if (request.is(Option.RULES_ONLY) || !request.all(Option.OWN).isEmpty()) {
            return request.all(Option.OWN);
        }
        Set<String> packages = new LinkedHashSet<>();
        for (Path classes : request.paths(Option.OWN_CLASSES)) {
            if (Files.isDirectory(classes)) {
                try (Input input = new Input(classes)) {
                    input.root().entries().stream()
                            .map(Entry::className)
                            .filter(Objects::nonNull)
                            .forEach(name -> packages.add(name.replaceFirst("/[^/]*$", "")));
                }
            }
        }
        return List.copyOf(packages);
    }

    private void check(Optimizer optimizer) throws IOException {
        CheckReport report = optimizer.check(request.paths(Option.INPUT), Progress.NONE);
        Summary summary = Summary.of(report, request.is(Option.VERBOSE));
        for (int i = 0; i < summary.findings().size(); i++) {
            boolean over = report.findings().get(i).status() == CheckReport.Status.OVER;
            transcript.add(over ? Kind.ERROR : Kind.INFO, summary.findings().get(i));
        }
        transcript.add(summary);
        transcript.add(Kind.REPORT, request.get(Option.REPORT) != null ? JsonReport.of(report) : "");
        if (report.failures() > 0) {
            transcript.add(
                    Kind.FAILURE,
                    Text.count(report.failures(), "method") + " over the limit of " + Text.count(report.limit(), "byte")
                            + ". " + Objects.requireNonNullElse(request.get(Option.ADVICE), ""));
        }
    }
}
