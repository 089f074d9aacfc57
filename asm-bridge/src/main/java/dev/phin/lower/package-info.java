/** From stack code to ASM's methods. Every choice has been made by then; this only spells it out. */
@NullMarked
package dev.phin.lower;

import org.jspecify.annotations.NullMarked;
