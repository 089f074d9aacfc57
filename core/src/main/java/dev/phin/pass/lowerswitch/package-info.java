/** The {@code lower-switch} pass: the shortest form of each switch and chain of comparisons. */
@NullMarked
package dev.phin.pass.lowerswitch;

import org.jspecify.annotations.NullMarked;
