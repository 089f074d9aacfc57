package dev.phin.archive;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.compress.archivers.zip.X000A_NTFS;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipExtraField;
import org.apache.commons.compress.archivers.zip.ZipLong;
import org.apache.commons.compress.archivers.zip.ZipShort;
import org.jspecify.annotations.Nullable;

/**
 * Writes a copy of a zip file without inflating or deflating anything.
 *
 * <p>Commons Compress lays the file out. It takes each entry's time through the machine's time zone, though, and each
 * name through one encoding for the whole file. So the headers pass through a {@link Stamper}, which puts the input's
 * own bytes back in those fields.
 */
final class ZipWriter implements Closeable {
    private static final int LOCAL_HEADER = 30;
    private static final int CENTRAL_HEADER = 46;
    private static final int FLAGS = 6;
    private static final int TIME = 10;
    private static final int OFFSET = 42;
    private static final long IN_ZIP64 = 0xffffffffL;
    private static final int UTF8_FLAG = 8;
    private static final long ANY_TIME = 1_000_000_000_000L;

    private final Zip source;
    private final FileSlice.Reader reader;
    private final Stamper out;
    private final ZipArchiveOutputStream zip;
    private final List<Stamp> stamps = new ArrayList<>();

    ZipWriter(Zip source, Path file) throws IOException {
        this.source = source;
        this.reader = new FileSlice.Reader(source.slice);
        this.out = new Stamper(Files.newOutputStream(file));
        this.zip = new ZipArchiveOutputStream(out);
        zip.setEncoding(StandardCharsets.ISO_8859_1.name());
        zip.setComment(source.comment);
    }

    /** Offsets keep their base, except that a JVM finds zip64 records only from the start of the file. */
    private void writePrefix() throws IOException {
        long uncounted = source.entries.size() >= 0xffff ? 0 : source.offsetBase;
        reader.stream(0, uncounted).transferTo(out);
        InputStream counted = reader.stream(uncounted, source.prefixSize - uncounted);
        for (byte[] part = counted.readNBytes(8192); part.length > 0; part = counted.readNBytes(8192)) {
            zip.writePreamble(part);
        }
    }

    /** Adds the entry with new content or, given none, as it is. */
    void add(ZipMember member, @Nullable Content content) throws IOException {
        if (stamps.isEmpty()) {
            writePrefix();
        }
        ZipHeader original = member.header;
        byte[] local = reader.stream(original.offset(), original.length()).readNBytes(original.length());
        if (ZipLong.getValue(local) != ZipLong.LFH_SIG.getValue()) {
            throw member.corrupt();
        }
        String path = content == null ? null : content.path;
        String name = path == null ? member.rawName() : ZipHeader.charPerByte(path.getBytes(StandardCharsets.UTF_8));
        ZipArchiveEntry copy = new Copy(original, name, local);
        copy.setSize(content == null ? original.size() : content.size);
        copy.setCompressedSize(content == null ? original.storedSize() : content.storedSize);
        copy.setCrc(content == null ? original.checksum() : content.crc);
        out.next = new Stamp(original.isUtf8(), name, (int) ZipLong.getValue(local, TIME), zip.getBytesWritten());
        stamps.add(out.next);
        try (InputStream data =
                content == null ? reader.stream(original.dataOffset(), original.storedSize()) : content.open()) {
            zip.addRawArchiveEntry(copy, data);
        }
    }

    /** Adds a new file after the last of the input's entries. Its time is the same in every zone. */
    void add(String name, byte[] content) throws IOException {
        ZipArchiveEntry entry = new ZipArchiveEntry(ZipHeader.charPerByte(name.getBytes(StandardCharsets.UTF_8)));
        entry.setTime(LocalDateTime.of(2000, 1, 1, 12, 0)
                .atZone(ZoneId.systemDefault())
                .toInstant()
                .toEpochMilli());
        zip.putArchiveEntry(entry);
        zip.write(content);
        zip.closeArchiveEntry();
    }

    void finish() throws IOException {
        if (stamps.isEmpty()) {
            writePrefix();
        }
        out.listed = stamps.iterator();
        zip.finish();
        out.write(source.trailer);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /** All that describes an entry, apart from its content. */
    private static final class Copy extends ZipArchiveEntry {
        Copy(ZipHeader original, String name, byte[] localHeader) {
            super(name);
            setTime(ANY_TIME);
            setMethod(original.isStored() ? STORED : DEFLATED);
            setPlatform(original.platform());
            setInternalAttributes(Short.toUnsignedInt(original.internalAttributes()));
            setExternalAttributes(Integer.toUnsignedLong(original.externalAttributes()));
            setComment(original.comment());
            // For a date at either end of the format's range, the reader makes up extra fields of its own.
            long year = 1980 + (ZipLong.getValue(localHeader, TIME) >> 25);
            if ((year == 1980 || year >= 2097)
                    && original.extraFields().stream()
                            .anyMatch(field -> field.getHeaderId().equals(X000A_NTFS.HEADER_ID))) {
                int extra = LOCAL_HEADER + ZipShort.getValue(localHeader, 26);
                setExtra(Arrays.copyOfRange(localHeader, extra, localHeader.length));
            } else {
                setExtraFields(original.extraFields().toArray(ZipExtraField[]::new));
            }
        }
    }

    private record Stamp(boolean isUtf8, String rawName, int time, long offset) {
        /** A central header has the fields of a local one, two bytes further on. */
        void apply(byte[] headers, int header, int name) {
            if (isUtf8) {
                headers[header + FLAGS + 1] |= UTF8_FLAG;
            }
            ZipLong.putLong(time, headers, header + TIME);

            System.arraycopy(rawName.getBytes(StandardCharsets.ISO_8859_1), 0, headers, name, rawName.length());
        }

        void applyInDirectory(byte[] headers, int header) {
            apply(headers, header + 2, header + CENTRAL_HEADER);
            if (ZipLong.getValue(headers, header + OFFSET) != IN_ZIP64) {
                // Given two entries that are equal in every way, Commons Compress points both at the second.
                ZipLong.putLong(offset, headers, header + OFFSET);
            }
        }
    }

    /** Needs each local header in a write of its own, and no central header to be cut in two. */
    private static final class Stamper extends BufferedOutputStream {
        @Nullable
        Stamp next;

        /** The entries whose central headers are to come. */
        Iterator<Stamp> listed = Collections.emptyIterator();

        Stamper(OutputStream file) {
            super(file, 64 << 10);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            if (next != null) {
                if (!isHeader(bytes, offset, length)) {
                    throw new IllegalStateException("Commons Compress did not write a local header in one piece");
                }
                next.apply(bytes, offset, offset + LOCAL_HEADER);
                next = null;
            }
            for (int at = offset; at < offset + length && listed.hasNext(); ) {
                int end = endOfCentralHeader(bytes, at, offset + length);
                listed.next().applyInDirectory(bytes, at);
                at = end;
            }
            super.write(bytes, offset, length);
        }

        private static int endOfCentralHeader(byte[] bytes, int at, int limit) {
            int end = at + CENTRAL_HEADER;
            if (end <= limit) {
                end += ZipShort.getValue(bytes, at + 28)
                        + ZipShort.getValue(bytes, at + 30)
                        + ZipShort.getValue(bytes, at + 32);
            }
            if (end > limit || ZipLong.getValue(bytes, at) != ZipLong.CFH_SIG.getValue()) {
                throw new IllegalStateException("Commons Compress did not write a central header in one piece");
            }
            return end;
        }

        private static boolean isHeader(byte[] bytes, int offset, int length) {
            return length >= LOCAL_HEADER
                    && ZipLong.getValue(bytes, offset) == ZipLong.LFH_SIG.getValue()
                    && length >= LOCAL_HEADER + ZipShort.getValue(bytes, offset + 26);
        }
    }
}
