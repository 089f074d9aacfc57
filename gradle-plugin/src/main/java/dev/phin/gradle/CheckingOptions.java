package dev.phin.gradle;

import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;

/** The options that only checking has. */
public interface CheckingOptions {
    /** A flight recording of the program, by which the methods are ranked. */
    @InputFile
    @Optional
    @PathSensitive(PathSensitivity.NAME_ONLY)
    RegularFileProperty getProfile();

    /** A file of the methods to accept. If it is missing, it is written with those that are found. */
    @InputFiles
    @Optional
    @PathSensitive(PathSensitivity.NAME_ONLY)
    RegularFileProperty getBaseline();
}
