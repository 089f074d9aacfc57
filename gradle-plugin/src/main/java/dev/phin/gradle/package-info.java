/** The Gradle plugin {@code dev.phin}: its extension {@code phin} and its tasks. */
@NullMarked
package dev.phin.gradle;

import org.jspecify.annotations.NullMarked;
