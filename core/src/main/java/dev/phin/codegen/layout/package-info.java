/** Builds the machine IR's blocks, orders them, and writes the jumps. */
@NullMarked
package dev.phin.codegen.layout;

import org.jspecify.annotations.NullMarked;
