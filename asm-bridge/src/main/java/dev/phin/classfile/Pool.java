package dev.phin.classfile;

import java.nio.charset.StandardCharsets;

/** Where the entries of a constant pool lie in a class file. */
final class Pool {
    static final int UTF8 = 1;
    static final int INTEGER = 3;
    static final int FLOAT = 4;
    static final int LONG = 5;
    static final int DOUBLE = 6;
    static final int CLASS = 7;
    static final int STRING = 8;
    static final int FIELD = 9;
    static final int METHOD = 10;
    static final int INTERFACE_METHOD = 11;
    static final int NAME_AND_TYPE = 12;
    static final int HANDLE = 15;
    static final int METHOD_TYPE = 16;
    static final int DYNAMIC = 17;
    static final int CALL_SITE = 18;
    static final int MODULE = 19;
    static final int PACKAGE = 20;

    /** Sets of tags have one bit for each. This one stands for the index 0. */
    static final int NOTHING = 1;

    static final int NARROW_CONSTANTS =
            1 << INTEGER | 1 << FLOAT | 1 << CLASS | 1 << STRING | 1 << HANDLE | 1 << METHOD_TYPE | 1 << DYNAMIC;
    static final int WIDE_CONSTANTS = 1 << LONG | 1 << DOUBLE | 1 << DYNAMIC;

    private static final int COUNT_OFFSET = 8;
    /** The bytes after each tag; for text, those of its length. */
    private static final byte[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    final byte[] bytes;
    /** One more than the last index. */
    final int count;
    /** 0 for the index 0 and for the one after a long or a double. */
    final byte[] tags;
    /** The place of each entry's tag. */
    final int[] offsets;

    final int end;
    /** The set of the tags that occur. */
    final int kinds;

    Pool(byte[] bytes) {
        this.bytes = bytes;
        count = Bytes.u2(bytes, COUNT_OFFSET);
        tags = new byte[count];
        offsets = new int[count];
        int at = COUNT_OFFSET + 2;
        int seen = 0;
        for (int index = 1; index < count; index++) {
            int tag = bytes[at] & 0xFF;
            if (tag >= SIZES.length || SIZES[tag] == 0) {
                throw new ClassFormatException("constant " + index + " has the unknown tag " + tag);
            }
            tags[index] = (byte) tag;
            offsets[index] = at;
            seen |= 1 << tag;
            at += 1 + SIZES[tag] + (tag == UTF8 ? Bytes.u2(bytes, at + 1) : 0);
            if (isWide(tag)) {
                ClassFormatException.require(++index < count, "the constant pool ends in half a constant");
            }
        }
        end = at;
        kinds = seen;
    }

    static boolean isWide(int tag) {
        return tag == LONG || tag == DOUBLE;
    }

    /** Throws unless the index names an entry with one of the tags. */
    void expect(int index, int tagSet) {
        if (!fits(index, tagSet)) {
            throw new ClassFormatException("constant " + index + " is missing or of the wrong kind");
        }
    }

    boolean fits(int index, int tagSet) {
        return index < count && (tagSet >> tags[index] & 1) != 0 && (index == 0 || tags[index] != 0);
    }

    /** The first two bytes of an entry: mostly an index, and for text its length. */
    int first(int index) {
        return Bytes.u2(bytes, offsets[index] + 1);
    }

    /** The last two bytes of an entry that is not text. */
    int last(int index) {
        return Bytes.u2(bytes, offsets[index] + SIZES[tags[index]] - 1);
    }

    static boolean firstIsIndex(int tag) {
        return tag >= FIELD && tag <= NAME_AND_TYPE;
    }

    static boolean lastIsIndex(int tag) {
        return tag >= CLASS;
    }

    /** Does the entry begin with the number of a bootstrap method? */
    static boolean hasBootstrap(int tag) {
        return tag == DYNAMIC || tag == CALL_SITE;
    }

    int textStart(int index) {
        return offsets[index] + 3;
    }

    int entryEnd(int index) {
        return offsets[index] + 1 + SIZES[tags[index]] + (tags[index] == UTF8 ? first(index) : 0);
    }

    /** One character a byte: right for ASCII, and distinct for all distinct texts. */
    String text(int index) {
        return new String(bytes, textStart(index), first(index), StandardCharsets.ISO_8859_1);
    }

    /** Is a loadable constant a long or a double? */
    boolean takesTwoSlots(int index) {
        if (tags[index] != DYNAMIC) {
            return isWide(tags[index]);
        }
        byte type = bytes[textStart(last(last(index)))];
        return type == 'J' || type == 'D';
    }
}
