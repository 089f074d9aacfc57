/** The IR as text, both ways. The syntax is described in {@code docs/ir.md}. */
@NullMarked
package dev.phin.ir.text;

import org.jspecify.annotations.NullMarked;
