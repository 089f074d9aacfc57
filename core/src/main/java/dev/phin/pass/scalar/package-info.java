/** The passes that work on one function and take one class each. */
@NullMarked
package dev.phin.pass.scalar;

import org.jspecify.annotations.NullMarked;
