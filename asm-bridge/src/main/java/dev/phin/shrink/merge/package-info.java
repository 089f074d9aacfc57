/** Merges classes that the program cannot tell apart, since in a jar each one costs a header, a pool and two names. */
@NullMarked
package dev.phin.shrink.merge;

import org.jspecify.annotations.NullMarked;
