/** The known ways in which an optimizer breaks programs, each with a small program that would show it. */
package dev.phin.it.hazards;
