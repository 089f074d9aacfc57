package dev.phin.gradle;

import dev.phin.build.Request;
import dev.phin.build.Request.Option;
import dev.phin.build.RuleFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import javax.inject.Inject;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;

/** Removes what an application does not use of its dependencies, and optimizes the rest. */
@CacheableTask
public abstract class PhinShrink extends RewritingTask implements ShrinkingOptions {
    /** The jars that run beside the archive, and are shrunk with it. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract ConfigurableFileCollection getLibraries();

    /** Where what is left of the libraries goes. The task empties it first. */
    @OutputDirectory
    public abstract DirectoryProperty getLibrariesDirectory();

    @Override
    @OutputFile
    @Optional
    public abstract RegularFileProperty getMapping();

    /** The compiled classes whose packages are the default of {@link #getOwn}. */
    @Classpath
    public abstract ConfigurableFileCollection getOwnClasses();

    /** Gradle does not track the order of input files, and the first definition of a class is the one that runs. */
    @Input
    protected Provider<List<String>> getLibraryOrder() {
        return getLibraries()
                .getElements()
                .map(jars -> jars.stream().map(jar -> jar.getAsFile().getName()).toList());
    }

    /** The files of rules, with those that they include. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    protected Callable<List<Path>> getIncludedRules() {
        return () -> RuleFiles.withIncluded(
                getRules().getFiles().stream().map(File::toPath).toList());
    }

    @Inject
    protected abstract FileSystemOperations getFiles();

    @Override
    Request.Command command() {
        return Request.Command.SHRINK;
    }

    @Override
    void addOwnOptions(Request request) {
        super.addOwnOptions(request);
        getFiles().delete(old -> old.delete(getLibrariesDirectory().getAsFileTree()));
        for (File library : getLibraries()) {
            File output = getLibrariesDirectory().get().file(library.getName()).getAsFile();
            request.with(Option.INPUT, relative(library)).with(Option.OUTPUT, relative(output));
        }
        request.with(Option.MAIN, getMainClasses().get())
                .with(Option.OWN, getOwn().get())
                .with(Option.OWN_CLASSES, relative(getOwnClasses()))
                .with(Option.KEEP, getKeep().get())
                .with(Option.RULES, relative(getRules()))
                .with(Option.LOADED, relative(getLoaded()))
                .with(Option.WHY, getWhy().get())
                .with(Option.PLATFORM, getPlatforms().get())
                .with(Option.RULES_ONLY, getRulesOnly().getOrNull())
                .with(Option.RENAME, getRename().getOrNull())
                .with(Option.MAPPING, relative(getMapping()));
    }
}
