/** Facts about classes other than the one being optimized, read from their files and never by loading them. */
@NullMarked
package dev.phin.hierarchy;

import org.jspecify.annotations.NullMarked;
