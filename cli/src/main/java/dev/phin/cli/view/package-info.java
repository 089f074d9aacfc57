/** Pictures and pages. Names and strings from the input stay text in all of them. */
@NullMarked
package dev.phin.cli.view;

import org.jspecify.annotations.NullMarked;
