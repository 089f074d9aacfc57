/** The {@code array-init} pass: shorter initializers of arrays. */
@NullMarked
package dev.phin.pass.arrayinit;

import org.jspecify.annotations.NullMarked;
