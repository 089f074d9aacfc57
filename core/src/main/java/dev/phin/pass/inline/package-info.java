/** The pass that inlines calls within a class. */
@NullMarked
package dev.phin.pass.inline;

import org.jspecify.annotations.NullMarked;
