package dev.phin.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/**
 * Optimizes the project's jar, war or ear, and the other archives that are packaged from its classes. It waits for
 * shade and repackage. Put it before anything that signs.
 */
@Mojo(
        name = "optimize",
        defaultPhase = LifecyclePhase.PACKAGE,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
        threadSafe = true)
public final class OptimizeMojo extends ArchiveMojo {}
