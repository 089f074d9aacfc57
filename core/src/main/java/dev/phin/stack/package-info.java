/** From SSA to stack code: scheduling, slots, layout, frames and exact sizes. */
@NullMarked
package dev.phin.stack;

import org.jspecify.annotations.NullMarked;
