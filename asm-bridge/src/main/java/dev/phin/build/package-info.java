/**
 * What the Maven and Gradle plugins share. A plugin fills in a {@link dev.phin.build.Request}, has a
 * {@link dev.phin.build.Fork} run it, and plays the {@link dev.phin.build.Transcript} to its log.
 *
 * <p>Those three need none of the library's dependencies, which therefore stay out of Gradle's daemon.
 */
@NullMarked
package dev.phin.build;

import org.jspecify.annotations.NullMarked;
