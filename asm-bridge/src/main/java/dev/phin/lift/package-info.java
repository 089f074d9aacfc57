/** From verified bytecode with frames to SSA. */
@NullMarked
package dev.phin.lift;

import org.jspecify.annotations.NullMarked;
