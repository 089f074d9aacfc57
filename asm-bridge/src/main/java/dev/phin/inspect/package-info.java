/** The engine's steps one at a time, for people who want to look at them. */
@NullMarked
package dev.phin.inspect;

import org.jspecify.annotations.NullMarked;
