/** The {@code sink} pass: paths that end alike share their end. */
@NullMarked
package dev.phin.pass.sink;

import org.jspecify.annotations.NullMarked;
