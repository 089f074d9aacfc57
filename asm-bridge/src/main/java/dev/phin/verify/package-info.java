/**
 * Checks methods as HotSpot's verifier would, without loading a class, and gives frames to those that have none.
 * {@link dev.phin.verify.ClassVerifier} is the way in.
 */
@NullMarked
package dev.phin.verify;

import org.jspecify.annotations.NullMarked;
