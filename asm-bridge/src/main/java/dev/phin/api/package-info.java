/**
 * Phin as a library. Give {@link dev.phin.api.Options} to an {@link dev.phin.api.Optimizer}, and get a {@link
 * dev.phin.api.Report} back. Nothing here prints, exits, or loads the classes that it works on.
 */
@NullMarked
package dev.phin.api;

import org.jspecify.annotations.NullMarked;
