package dev.phin.gradle;

import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;

/** The options of every task. Those of the extension {@code phin} apply to each task that does not set its own. */
public interface PhinOptions {
    /** {@code default}, {@code size} or {@code split}. */
    @Input
    @Optional
    Property<String> getPreset();

    /** The passes to run in place of the preset's, in order, or {@code none}. */
    @Input
    ListProperty<String> getPasses();

    /** Passes to leave out. */
    @Input
    ListProperty<String> getDisable();

    /** The only packages, classes, methods or jars to work on, such as {@code com.acme.*Parser}. */
    @Input
    ListProperty<String> getIncludes();

    /** Packages, classes, methods or jars to leave as they are, such as {@code Lexer#next}. */
    @Input
    ListProperty<String> getExcludes();

    /** The most bytes of code for a method. The default is 8000, the most that HotSpot compiles. */
    @Input
    @Optional
    Property<Integer> getSplitLimit();

    /** How many classes are worked on at once. The default is one for each processor. */
    @Internal
    Property<Integer> getThreads();

    /** The home of the oldest JDK that the code will run on. The default is any that each class's version allows. */
    @Internal
    DirectoryProperty getJdk();

    /** Verifies the IR after each pass, writes each method anew even if it is no smaller, and fails on any error. */
    @Input
    @Optional
    Property<Boolean> getSelfCheck();

    /** Removes the signatures of a signed input, which otherwise fails the build. */
    @Input
    @Optional
    Property<Boolean> getStripSignatures();

    /** Logs whole lists instead of their first lines. */
    @Input
    @Optional
    Property<Boolean> getVerbose();

    /** Options for the JVM that Phin runs in, such as {@code -Xmx2g}. They follow those in {@code PHIN_OPTS}. */
    @Input
    ListProperty<String> getJvmArgs();

    /** Where to keep what speeds up later builds. The default is {@code PHIN_CACHE}, or {@code ~/.cache/phin}. */
    @Internal
    DirectoryProperty getCache();
}
