/**
 * Differential testing: a seeded generator writes classes, and the JVM runs each before and after Phin.
 *
 * <p>A program is a seed. Its code reports all that it does to the probe, and the two reports must be equal.
 */
package dev.phin.it.generated;
