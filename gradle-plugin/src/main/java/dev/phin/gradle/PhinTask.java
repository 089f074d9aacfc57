package dev.phin.gradle;

import dev.phin.build.Request;
import dev.phin.build.Request.Option;
import dev.phin.cache.Stamps;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.work.DisableCachingByDefault;
import org.gradle.workers.WorkerExecutor;
import org.jspecify.annotations.Nullable;

/** Runs one of Phin's commands on an archive. */
@DisableCachingByDefault(because = "its subclasses decide")
public abstract class PhinTask extends DefaultTask implements PhinOptions {
    /** The archive. Patterns can match its name. */
    @InputFile
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract RegularFileProperty getInput();

    /** What the archive depends on. */
    @Classpath
    public abstract ConfigurableFileCollection getClasspath();

    /** Jars with passes of your own. The default is the configuration {@code phinPasses}. */
    @Classpath
    public abstract ConfigurableFileCollection getPassPath();

    /** Where the report goes: as a page if the name ends in {@code .html}, or else as JSON. */
    @OutputFile
    @Optional
    public abstract RegularFileProperty getReport();

    /** The JDK that Phin runs on. The default is the project's toolchain if that is new enough, or else Gradle's. */
    @Internal
    public abstract Property<JavaLauncher> getJavaLauncher();

    /** What Phin knows of Java's classes comes from the JDK that it runs on. */
    @Input
    protected Provider<String> getJavaRuntime() {
        return getJavaLauncher()
                .map(JavaLauncher::getMetadata)
                .map(java -> java.getVendor() + ' ' + java.getJavaRuntimeVersion());
    }

    /** The classes of {@link #getJdk}, wherever that is installed. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    protected Provider<List<Path>> getJdkClasses() {
        return getJdk().map(home -> Stamps.jdkFiles(home.getAsFile().toPath())).orElse(List.of());
    }

    /** The format of the report, which its file's name decides. */
    @Input
    @Optional
    protected Provider<String> getReportName() {
        return getReport().getLocationOnly().map(report -> report.getAsFile().getName());
    }

    /** Where the plugin unpacks Phin. */
    @Internal
    protected abstract DirectoryProperty getRuntimeDirectory();

    @Inject
    protected abstract WorkerExecutor getWorkers();

    @Inject
    protected abstract ProjectLayout getLayout();

    abstract Request.Command command();

    /** Adds the options that only this command has. */
    abstract void addOwnOptions(Request request);

    @TaskAction
    void run() {
        Request request = new Request(command()).with(Option.INPUT, relative(getInput()));
        addOwnOptions(request);
        request.with(Option.CLASS_PATH, relative(getClasspath().filter(File::exists)))
                .with(Option.JDK, getJdk().getAsFile().getOrNull())
                .with(Option.PRESET, getPreset().getOrNull())
                .with(Option.PASSES, getPasses().get())
                .with(Option.DISABLE, getDisable().get())
                .with(Option.INCLUDE, getIncludes().get())
                .with(Option.EXCLUDE, getExcludes().get())
                .with(Option.SPLIT_LIMIT, getSplitLimit().getOrNull())
                .with(Option.THREADS, getThreads().getOrNull())
                .with(Option.SELF_CHECK, getSelfCheck().getOrNull())
                .with(Option.STRIP_SIGNATURES, getStripSignatures().getOrNull())
                .with(Option.VERBOSE, getVerbose().getOrNull())
                .with(Option.REPORT, relative(getReport()));
        // The action forks a JVM itself, which starts in a fraction of the time that a worker daemon takes.
        getWorkers().noIsolation().submit(ForkAction.class, work -> {
            work.getRequest().set(request);
            work.getJavaHome().set(getJavaLauncher().get().getMetadata().getInstallationPath());
            work.getRuntimeDirectory().set(getRuntimeDirectory());
            work.getPassPath().from(getPassPath());
            work.getJvmArgs().set(getJvmArgs());
            work.getCache().set(getCache());
            work.getDirectory().set(getLayout().getProjectDirectory());
            work.getReport().set(getReport().getAsFile().getOrNull());
        });
    }

    /** Reports name files, and may come from the build cache in another folder. */
    final Path relative(File file) {
        Path project = getLayout().getProjectDirectory().getAsFile().toPath();
        return file.toPath().startsWith(project) ? project.relativize(file.toPath()) : file.toPath();
    }

    final @Nullable Path relative(RegularFileProperty file) {
        return file.isPresent() ? relative(file.get().getAsFile()) : null;
    }

    final List<Path> relative(FileCollection files) {
        return files.getFiles().stream().map(this::relative).toList();
    }
}
