/** Edits of a function that several passes share. They decide nothing about profit. */
@NullMarked
package dev.phin.transform;

import org.jspecify.annotations.NullMarked;
