/** The {@code split} pass: which parts of a method that is too large go into helpers. */
@NullMarked
package dev.phin.pass.split;

import org.jspecify.annotations.NullMarked;
