/** What instructions will cost in bytes of stack code, for passes that weigh a change. */
@NullMarked
package dev.phin.stack;

import org.jspecify.annotations.NullMarked;
