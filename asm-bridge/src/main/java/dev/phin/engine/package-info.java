/** Takes one class from bytes to bytes: read, lift, passes, lower, verify, write. */
@NullMarked
package dev.phin.engine;

import org.jspecify.annotations.NullMarked;
