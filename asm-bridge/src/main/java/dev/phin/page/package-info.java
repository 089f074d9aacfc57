/** Self-contained HTML pages. */
@NullMarked
package dev.phin.page;

import org.jspecify.annotations.NullMarked;
