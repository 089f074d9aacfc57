/** The tables that go with finished code: frames, handlers, lines and variables. */
@NullMarked
package dev.phin.codegen.tables;

import org.jspecify.annotations.NullMarked;
