/** The classes and members of a whole program, as summaries of what each method uses. */
@NullMarked
package dev.phin.shrink.program;

import org.jspecify.annotations.NullMarked;
