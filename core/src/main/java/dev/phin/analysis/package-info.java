/** Facts about a function. Each is a snapshot, to be computed again once the function has changed. */
@NullMarked
package dev.phin.analysis;

import org.jspecify.annotations.NullMarked;
