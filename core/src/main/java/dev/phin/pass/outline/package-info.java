/** The {@code outline} pass: code that repeats within a class moves to one helper. */
@NullMarked
package dev.phin.pass.outline;

import org.jspecify.annotations.NullMarked;
