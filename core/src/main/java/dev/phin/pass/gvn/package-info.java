/** The {@code gvn} pass: values, loads, tests and casts that dominating code has settled. */
@NullMarked
package dev.phin.pass.gvn;

import org.jspecify.annotations.NullMarked;
