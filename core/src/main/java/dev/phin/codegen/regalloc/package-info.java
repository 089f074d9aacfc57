/** Gives the remaining virtual registers their slots, and removes phis. */
@NullMarked
package dev.phin.codegen.regalloc;

import org.jspecify.annotations.NullMarked;
