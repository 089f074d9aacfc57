/** Puts tables in place of tests, in methods that are split for speed. */
@NullMarked
package dev.phin.transform.lookup;

import org.jspecify.annotations.NullMarked;
