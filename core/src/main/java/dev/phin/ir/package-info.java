/** The SSA form: classes of functions, made of blocks, edges and instructions. */
@NullMarked
package dev.phin.ir;

import org.jspecify.annotations.NullMarked;
