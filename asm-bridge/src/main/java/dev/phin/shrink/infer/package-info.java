/** What no instruction shows: reflection, services, serialization, scanning and native code. */
@NullMarked
package dev.phin.shrink.infer;

import org.jspecify.annotations.NullMarked;
