/** The one class that Phin copies into a shrunk application. */
@NullMarked
package dev.phin.shrink.runtime;

import org.jspecify.annotations.NullMarked;
