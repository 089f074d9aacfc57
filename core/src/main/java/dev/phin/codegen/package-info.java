/** From SSA to stack code. {@link dev.phin.codegen.StackCode} runs the stages in the packages below. */
@NullMarked
package dev.phin.codegen;

import org.jspecify.annotations.NullMarked;
