/** Facts about ASM's instructions and constants, which verifying, lifting and lowering share. */
@NullMarked
package dev.phin.bytecode;

import org.jspecify.annotations.NullMarked;
