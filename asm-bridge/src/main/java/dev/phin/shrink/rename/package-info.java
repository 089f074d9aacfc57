/** Short names, the mapping that records them, and the way back from a stack trace. */
@NullMarked
package dev.phin.shrink.rename;

import org.jspecify.annotations.NullMarked;
