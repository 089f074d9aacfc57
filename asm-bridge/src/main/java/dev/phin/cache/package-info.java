/** What Phin keeps between runs, and how it tells that something has changed. */
@NullMarked
package dev.phin.cache;

import org.jspecify.annotations.NullMarked;
