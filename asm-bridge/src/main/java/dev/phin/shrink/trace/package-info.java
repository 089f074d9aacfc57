/** Rapid type analysis: what instructions reach, by the JVM's own rules. */
@NullMarked
package dev.phin.shrink.trace;

import org.jspecify.annotations.NullMarked;
