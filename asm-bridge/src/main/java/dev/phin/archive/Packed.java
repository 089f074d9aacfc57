package dev.phin.archive;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.DigestOutputStream;
import java.security.MessageDigest;

/** Archives, entries and contents as they are stored, for a cache that has no time to inflate or deflate them. */
public final class Packed {
    private Packed() {}

    /** A zip is held open for the whole run, while a file of a directory may change between two reads. */
    public static boolean isZip(Container container) {
        return container instanceof Zip;
    }

    /** Adds all the bytes of a {@linkplain #isZip zip}. */
    public static void digest(Container zip, MessageDigest digest) throws IOException {
        try (InputStream in = ((Zip) zip).open()) {
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        }
    }

    /** Adds all that decides what a class of a zip is read as, and how it is packed again. */
    public static void digest(Entry classFile, MessageDigest digest) throws IOException {
        ZipMember member = (ZipMember) classFile;
        byte[] stored = member.stored();
        String header = member.name()
                + '\0'
                + member.size()
                + ' '
                + member.header.isStored()
                + ' '
                + member.header.crc()
                + ' '
                + stored.length
                + '\0';
        digest.update(header.getBytes(StandardCharsets.UTF_8));
        digest.update(stored);
    }

    /** For what {@link Entry#pack(byte[])} made. */
    public static void write(Content content, DataOutputStream out) throws IOException {
        out.writeLong(content.size);
        out.writeLong(content.crc);
        out.writeInt(Math.toIntExact(content.storedSize));
        try (InputStream in = content.open()) {
            in.transferTo(out);
        }
    }

    public static Content read(DataInputStream in) throws IOException {
        long size = in.readLong();
        long crc = in.readLong();
        return new Content(in.readNBytes(in.readInt()), size, crc);
    }
}
