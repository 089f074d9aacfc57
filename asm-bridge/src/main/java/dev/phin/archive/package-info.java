/**
 * Where classes live: archives, directories, single files and the class path.
 *
 * <p>An {@link dev.phin.archive.Input} opens a tree of {@link dev.phin.archive.Container}s. Each writes a copy of
 * itself with some entries replaced, into a {@link dev.phin.archive.Staging} area that is moved into place at the end.
 */
@NullMarked
package dev.phin.archive;

import org.jspecify.annotations.NullMarked;
