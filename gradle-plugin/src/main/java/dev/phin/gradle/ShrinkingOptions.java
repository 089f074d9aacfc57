package dev.phin.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.options.Option;

/** The options that only shrinking has. */
public interface ShrinkingOptions {
    /** Entry points, besides what the manifest or the {@code application} plugin starts. */
    @Input
    ListProperty<String> getMainClasses();

    /** The application's own code. The default is the packages of this project's classes, or none under {@code rulesOnly}. */
    @Input
    ListProperty<String> getOwn();

    /** More packages, classes or methods to keep. */
    @Input
    ListProperty<String> getKeep();

    /** Files of keep rules in ProGuard's syntax. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    ConfigurableFileCollection getRules();

    /** A JVM's lists of loaded classes, which stay whole. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    ConfigurableFileCollection getLoaded();

    /** Logs why each match stays. */
    @Input
    @Option(option = "why", description = "Logs why each match of this pattern stays.")
    ListProperty<String> getWhy();

    /** If there are any, such as {@code linux-x86_64}, the native libraries of other platforms go. */
    @Input
    ListProperty<String> getPlatforms();

    /** Infers no more than ProGuard and R8 do, and shrinks the application's own code too. */
    @Input
    @Optional
    Property<Boolean> getRulesOnly();

    /** Shortens the names that the program cannot observe. */
    @Input
    @Optional
    Property<Boolean> getRename();

    /** Where renaming writes its mapping. The default is beside the result, ending in {@code .mapping}. */
    RegularFileProperty getMapping();
}
