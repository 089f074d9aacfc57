/**
 * Reads a class file strictly and writes it back with a smaller, reordered constant pool. Whatever was not rewritten is
 * carried over as bytes. {@link dev.phin.classfile.ClassFile} is the way in.
 */
@NullMarked
package dev.phin.classfile;

import org.jspecify.annotations.NullMarked;
