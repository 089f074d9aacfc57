/** The machine IR: JVM instructions in blocks, on virtual registers that have no slot yet. */
@NullMarked
package dev.phin.codegen.mir;

import org.jspecify.annotations.NullMarked;
