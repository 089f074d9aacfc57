package dev.phin.gradle;

import org.gradle.api.provider.Property;

/** The block {@code phin}. */
public interface PhinExtension extends PhinOptions, ShrinkingOptions, CheckingOptions {
    /**
     * The name of the task whose archive Phin works on. The default is the first of {@code bootWar}, {@code bootJar},
     * {@code shadowJar}, {@code war} and {@code jar} that the project has enabled.
     */
    Property<String> getArchive();

    /** {@code optimize} or {@code shrink}: whose result takes the archive's place in the project's components. */
    Property<String> getPublish();

    /** {@code optimize} or {@code shrink}: whose result takes the archive's place in the application's distribution. */
    Property<String> getDistribute();
}
