/**
 * Moves regions of a function into new methods. {@link dev.phin.transform.extract.Extractor} is the way in; which
 * regions are worth it is for the passes to say.
 */
@NullMarked
package dev.phin.transform.extract;

import org.jspecify.annotations.NullMarked;
