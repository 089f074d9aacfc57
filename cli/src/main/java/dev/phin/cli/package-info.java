/** The command line: one class for each command, and the views that print results. */
@NullMarked
package dev.phin.cli;

import org.jspecify.annotations.NullMarked;
