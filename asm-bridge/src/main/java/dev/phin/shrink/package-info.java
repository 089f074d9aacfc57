/** Shrinks a whole application: index, trace, infer, and then edit. {@link dev.phin.shrink.Shrinker} is the way in. */
@NullMarked
package dev.phin.shrink;

import org.jspecify.annotations.NullMarked;
