/** The passes and the pipeline that runs them. A pass with helper classes has a package of its own. */
@NullMarked
package dev.phin.pass;

import org.jspecify.annotations.NullMarked;
