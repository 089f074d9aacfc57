/** The Maven goals: thin mojos over {@link dev.phin.api}, and what makes a rebuild equal a clean build. */
@NullMarked
package dev.phin.maven;

import org.jspecify.annotations.NullMarked;
