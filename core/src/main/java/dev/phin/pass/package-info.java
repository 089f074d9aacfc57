/** The passes, one to a file, and the pipeline that runs them. */
@NullMarked
package dev.phin.pass;

import org.jspecify.annotations.NullMarked;
