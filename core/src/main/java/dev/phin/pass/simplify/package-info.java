/** The {@code simplify} pass: shorter forms of integer arithmetic and comparisons. */
@NullMarked
package dev.phin.pass.simplify;

import org.jspecify.annotations.NullMarked;
