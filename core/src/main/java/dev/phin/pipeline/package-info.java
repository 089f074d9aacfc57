/** The list of passes, and the order in which each preset runs them. */
@NullMarked
package dev.phin.pipeline;

import org.jspecify.annotations.NullMarked;
