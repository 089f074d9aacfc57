package dev.phin.archive;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipExtraField;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of an entry's header. The entries of Commons Compress take several times the room, and keep their whole
 * directory alive.
 *
 * @param oddName the bytes of the name if they are not ASCII
 * @param comment a char for each byte
 */
@SuppressWarnings("ArrayRecordComponent")
record ZipHeader(
        long offset,
        int length,
        long storedSize,
        long size,
        int crc,
        boolean isStored,
        boolean isFile,
        boolean isUtf8,
        short platform,
        short internalAttributes,
        int externalAttributes,
        byte @Nullable [] oddName,
        String comment,
        List<ZipExtraField> extraFields) {
    static ZipHeader of(ZipArchiveEntry entry) {
        boolean isUtf8 = entry.getGeneralPurposeBit().usesUTF8ForNames();
        String comment = entry.getComment();
        byte[] name = entry.getRawName();
        return new ZipHeader(
                entry.getLocalHeaderOffset(),
                (int) (entry.getDataOffset() - entry.getLocalHeaderOffset()),
                entry.getCompressedSize(),
                entry.getSize(),
                (int) entry.getCrc(),
                entry.getMethod() == ZipArchiveEntry.STORED,
                !entry.isDirectory() && !entry.isUnixSymlink(),
                isUtf8,
                (short) entry.getPlatform(),
                (short) entry.getInternalAttributes(),
                (int) entry.getExternalAttributes(),
                isAscii(name) ? null : name,
                comment.isEmpty() ? "" : isUtf8 ? charPerByte(comment.getBytes(StandardCharsets.UTF_8)) : comment,
                List.of(entry.getExtraFields(true)));
    }

    static String charPerByte(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private static boolean isAscii(byte[] bytes) {
        for (byte each : bytes) {
            if (each < 0) {
                return false;
            }
        }
        return true;
    }

    long dataOffset() {
        return offset + length;
    }

    long checksum() {
        return Integer.toUnsignedLong(crc);
    }
}
