/** What a pass implements and gets. The built-in passes are in the packages below. */
@NullMarked
package dev.phin.pass;

import org.jspecify.annotations.NullMarked;
