package dev.phin.maven;

import dev.phin.api.Text;
import dev.phin.build.Fork;
import dev.phin.build.Request;
import dev.phin.build.Request.Command;
import dev.phin.build.Request.Option;
import dev.phin.build.Transcript;
import dev.phin.cache.Stamps;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** The parameters that all goals share, and the options that they and the project amount to. */
@SuppressWarnings("NullAway.Init")
abstract class PhinMojo extends AbstractMojo {
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    /** Leaves the code as the compiler wrote it, undoing what an earlier build optimized. */
    @Parameter(property = "phin.skip", defaultValue = "false")
    boolean skip;

    /**
     * <code>default</code>; <code>size</code> to give up exact lines and the names of locals for fewer bytes; or
     * <code>split</code> to change only the methods over the split limit.
     */
    @Parameter(property = "phin.preset", defaultValue = "default")
    String preset;

    /** The passes to run in place of the preset's, in order, or <code>none</code>. */
    @Parameter(property = "phin.passes")
    List<String> passes = new ArrayList<>();

    /** Passes to leave out. */
    @Parameter(property = "phin.disable")
    List<String> disable = new ArrayList<>();

    /** The only packages, classes, methods or jars to work on, such as <code>com.acme.*Parser</code>. */
    @Parameter(property = "phin.includes")
    List<String> includes = new ArrayList<>();

    /** Packages, classes, methods or jars to leave as they are, such as <code>Lexer#next</code>. */
    @Parameter(property = "phin.excludes")
    List<String> excludes = new ArrayList<>();

    /** The most bytes of code for a method. HotSpot compiles none with more than 8000. */
    @Parameter(property = "phin.splitLimit", defaultValue = "8000")
    int splitLimit;

    /** How many classes are worked on at once. The default is one for each processor. */
    @Parameter(property = "phin.threads")
    int threads = Runtime.getRuntime().availableProcessors();

    /** The home of the oldest JDK that the code will run on. The default is any that each class's version allows. */
    @Parameter(property = "phin.jdk")
    @Nullable
    File jdk;

    /** A file to which the report is written: as a page if its name ends in <code>.html</code>, or else as JSON. */
    @Parameter(property = "phin.report")
    @Nullable
    File report;

    /** Logs whole lists instead of their first lines. */
    @Parameter(property = "phin.verbose", defaultValue = "false")
    boolean verbose;

    /** Options for the JVM that Phin runs in, such as <code>-Xmx2g</code>. They follow those in <code>PHIN_OPTS</code>. */
    @Parameter(property = "phin.jvmArgs")
    List<String> jvmArgs = new ArrayList<>();

    /** Where to keep what speeds up later builds. The default is <code>PHIN_CACHE</code>, or <code>~/.cache/phin</code>. */
    @Parameter(property = "phin.cache")
    @Nullable
    File cache;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    MavenSession session;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
    MojoExecution execution;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        if (project.getPackaging().equals("pom")) {
            getLog().info("Skipping a project with pom packaging");
            return;
        }
        perform(this::run);
    }

    private interface Work {
        void run() throws IOException, MojoExecutionException, MojoFailureException;
    }

    interface Listener {
        void on(ExecutionEvent event, Step step) throws IOException, MojoExecutionException, MojoFailureException;
    }

    /** Calls the listener whenever a later step of the build starts or ends. Its failures are this goal's. */
    final void listen(Listener listener) {
        BuildEvents.listen(session.getRequest(), event -> {
            try {
                perform(() -> listener.on(event, Step.of(event.getMojoExecution(), event.getSession())));
            } catch (MojoExecutionException | MojoFailureException e) {
                // Unwrapped, since Maven takes any unchecked exception for a fault of its own.
                throw ExceptionUtils.asRuntimeException(new LifecycleExecutionException(execution, project, e));
            }
        });
    }

    private static void perform(Work work) throws MojoExecutionException, MojoFailureException {
        try {
            work.run();
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            // A JVM that did not start has several lines to say.
            String message =
                    String.valueOf(e.getMessage()).lines().map(Text::printable).collect(Collectors.joining("\n"));
            throw new MojoExecutionException(message, e);
        }
    }

    abstract void run() throws IOException, MojoExecutionException, MojoFailureException;

    final Request request(Command command) {
        return new Request(command)
                .with(Option.PRESET, preset)
                .with(Option.PASSES, items(passes))
                .with(Option.DISABLE, items(disable))
                .with(Option.INCLUDE, items(includes))
                .with(Option.EXCLUDE, items(excludes))
                .with(Option.SPLIT_LIMIT, splitLimit)
                .with(Option.THREADS, threads)
                .with(Option.CLASS_PATH, classPath())
                .with(Option.JDK, jdk)
                .with(Option.VERBOSE, verbose)
                .with(Option.REPORT, report);
    }

    final Transcript fork(Request request) throws IOException {
        Path folder = cache == null ? null : cache.toPath();
        return new Fork(
                        JAVA_HOME,
                        tools(),
                        items(jvmArgs),
                        folder,
                        project.getBasedir().toPath())
                .run(request);
    }

    /** Logs what a run said, writes its report if there is a file for that, and fails the build if the run did. */
    final void play(Transcript transcript, @Nullable File reportFile) throws IOException, MojoFailureException {
        Transcript.Log log = new Transcript.Log(getLog()::info, getLog()::warn, getLog()::error);
        String failure = transcript.play(log, reportFile == null ? null : reportFile.toPath());
        if (failure != null) {
            throw new MojoFailureException(failure);
        }
    }

    /** Phin itself, and the user's passes. */
    private List<Path> tools() {
        return execution.getMojoDescriptor().getPluginDescriptor().getArtifacts().stream()
                .map(tool -> tool.getFile().toPath())
                .toList();
    }

    private List<Path> classPath() {
        List<Path> classPath = new ArrayList<>();
        for (Artifact dependency : project.getArtifacts()) {
            File file = dependency.getFile();
            if (dependency.getArtifactHandler().isAddedToClasspath()
                    && isOutside(dependency)
                    && file != null
                    && file.exists()) {
                classPath.add(file.toPath());
            }
        }
        return classPath;
    }

    /** Maven gives null for an empty element, and keeps the spaces after commas. */
    static List<String> items(List<String> list) {
        return list.stream()
                .filter(Objects::nonNull)
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Is the dependency on the class path of the archive, rather than in it? */
    boolean isOutside(Artifact dependency) {
        return true;
    }

    /** The file of the attached artifact with this classifier, if there is one. */
    final @Nullable Path attached(@Nullable String classifier) {
        for (Artifact artifact : project.getAttachedArtifacts()) {
            if (classifier != null && classifier.equals(artifact.getClassifier()) && artifact.getFile() != null) {
                return artifact.getFile().toPath();
            }
        }
        return null;
    }

    /** Where this execution keeps what the next build needs to skip its work. */
    final Path stateFolder() {
        String name = execution.getGoal() + '-' + execution.getExecutionId().replaceAll("[^\\w.-]", "_");
        return Path.of(project.getBuild().getDirectory(), "phin", name);
    }

    /** A digest of the goal's own values and of all else that a run depends on, apart from its input. */
    final String key(Object... ownValues) throws IOException {
        List<Path> files = new ArrayList<>(classPath());
        files.addAll(tools());
        files.addAll(Stamps.jdkFiles(JAVA_HOME));
        files.addAll(jdk == null ? List.of() : Stamps.jdkFiles(jdk.toPath()));
        List<Object> values =
                List.of(preset, passes, disable, includes, excludes, splitLimit, verbose, jvmArgs, List.of(ownValues));
        return Stamps.digest(values + " " + jdk + " " + report + "\n" + Stamps.of(files));
    }
}
