/** Keeps values on the operand stack in place of registers. */
@NullMarked
package dev.phin.codegen.stackify;

import org.jspecify.annotations.NullMarked;
