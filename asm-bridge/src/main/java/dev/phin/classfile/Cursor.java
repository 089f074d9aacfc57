package dev.phin.classfile;

import org.jspecify.annotations.Nullable;

/** Reads through the part of a class file after its pool, and notes where each pool index lies. */
final class Cursor {
    static final int TEXT = 1 << Pool.UTF8;
    static final int CLASS = 1 << Pool.CLASS;

    final byte[] bytes;
    final Pool pool;
    final PoolCheck check;
    final int version;
    /** The places of the two-byte indexes, ascending, but for those that are 0 and those of {@code ldc_w}. */
    final Ints references;

    /** The places of the counts of tables that have an invalid type annotation. */
    final Ints invalidAnnotations = new Ints(0);

    int at;
    /** Has an attribute been seen that may hold indexes which are not in {@link #references}? */
    boolean opaque;

    /** By pool index. */
    final @Nullable String[] attributeNames;

    Cursor(Pool pool, PoolCheck check, int version) {
        this.pool = pool;
        this.check = check;
        this.version = version;
        bytes = pool.bytes;
        at = pool.end;
        references = new Ints((bytes.length - at) / 4);
        attributeNames = new String[pool.count];
    }

    int u1() {
        return bytes[at++] & 0xFF;
    }

    int u2() {
        at += 2;
        return Bytes.u2(bytes, at - 2);
    }

    /** Reads a four-byte length, and returns the place where that many bytes end. */
    int endOfLength() {
        int length = Bytes.s4(bytes, at);
        at += 4;
        ClassFormatException.require(length >= 0 && length <= bytes.length - at, "the file is cut short");
        return at + length;
    }

    int reference(int tagSet) {
        int index = u2();
        pool.expect(index, tagSet);
        if (index != 0) {
            references.add(at - 2);
        }
        return index;
    }

    /** Reads a count, and that many indexes. */
    void references(int tagSet) {
        for (int count = u2(); count > 0; count--) {
            reference(tagSet);
        }
    }

    String attributeName() {
        int index = reference(TEXT);
        String name = attributeNames[index];
        if (name == null) {
            name = pool.text(index);
            attributeNames[index] = name;
        }
        return name;
    }

    void skipUnknown(int end) {
        opaque |= end - at >= 2;
        at = end;
    }

    void expectEnd(int end, String attribute) {
        if (at != end) {
            throw new ClassFormatException("the attribute " + attribute + " has the wrong length");
        }
    }
}
