package dev.phin.archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Map;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipShort;

/** A jar, war, ear or any other zip file. */
final class Zip extends Container implements Hashable {
    private static final int END_RECORD = 22;
    private static final int MAX_COUNT = 0xffff;

    final FileSlice slice;

    /** The bytes before the first entry, such as a launch script. */
    final long prefixSize;

    /** How much of the prefix the archive's own offsets leave out: as a rule all of it, or none. */
    final long offsetBase;

    /** A char for each byte, as in all text that is only carried over. */
    final String comment;

    /** The bytes after the end of the archive proper. */
    final byte[] trailer;

    Zip(String location, FileSlice slice, Limits limits) throws IOException {
        super(location);
        this.slice = slice;

        // Commons Compress reads neither the comment nor the count, so it would not notice that entries are missing.
        int tailSize = (int) Math.min(slice.size(), END_RECORD + 0xffff);
        byte[] tail = slice.read(slice.size() - tailSize, tailSize);
        String tailText = new String(tail, StandardCharsets.ISO_8859_1);
        int end = tailText.lastIndexOf("PK\5\6", tailSize - END_RECORD);
        int last = end < 0 ? 0 : end + END_RECORD + ZipShort.getValue(tail, end + 20);
        if (end < 0 || last > tailSize) {
            throw startsLikeZip() ? cutShort() : new ArchiveException(location, "not a zip archive or a class file");
        }
        comment = tailText.substring(end + END_RECORD, last);
        trailer = slice.read(slice.size() - tailSize + last, tailSize - last);

        long first = slice.size() - tailSize + end;
        long stored = 0;
        try (ZipFile zip = list()) {
            offsetBase = zip.getFirstLocalFileHeaderOffset();
            for (Enumeration<ZipArchiveEntry> all = zip.getEntries(); all.hasMoreElements(); ) {
                ZipArchiveEntry header = all.nextElement();
                ZipMember member = new ZipMember(this, header);
                limits.charge(location, Limits.ENTRY_COST);
                if (member.className != null) {
                    Limits.checkInMemory(member.location(), member.size());
                    limits.charge(location, member.size());
                }
                entries.add(member);
                first = Math.min(first, header.getLocalHeaderOffset());
                stored += header.getCompressedSize();
                if (stored < 0 || stored > slice.size()) {
                    throw damaged("its entries overlap");
                }
            }
        }
        prefixSize = first;
        // When a jar is cut short, the last end record can be that of a jar stored in it.
        if (offsetBase > 0 && (trailer.length > 0 || startsLikeZip())) {
            throw cutShort();
        }
        int count = ZipShort.getValue(tail, end + 10);
        if (count != MAX_COUNT && count != (entries.size() & MAX_COUNT)) {
            throw damaged("it lists " + entries.size() + " of its " + count + " entries");
        }
        indexClasses();
    }

    private ZipFile list() throws IOException {
        try {
            return ZipFile.builder()
                    .setSeekableByteChannel(new FileSlice.Reader(slice))
                    .setCharset(StandardCharsets.ISO_8859_1)
                    .setUseUnicodeExtraFields(false)
                    .get();
        } catch (IOException | RuntimeException e) {
            String detail = (e.getCause() == null ? e : e.getCause()).getMessage();
            throw damaged(detail == null ? "its list of entries cannot be read" : detail);
        }
    }

    private boolean startsLikeZip() throws IOException {
        return slice.size() >= 4 && new String(slice.read(0, 4), StandardCharsets.ISO_8859_1).equals("PK\3\4");
    }

    private ArchiveException cutShort() {
        return damaged("it is cut short");
    }

    ArchiveException damaged(String detail) {
        return new ArchiveException(location(), "damaged archive: " + detail);
    }

    @Override
    public InputStream open() {
        return slice.open();
    }

    @Override
    public long size() {
        return slice.size();
    }

    @Override
    public boolean write(Path copy, Editor editor, boolean overOriginal) throws IOException {
        boolean edited = false;
        try (ZipWriter writer = new ZipWriter(this, copy)) {
            for (Entry entry : entries) {
                Content content = editor.edit(entry);
                edited |= content != null;
                if (content != Content.REMOVED) {
                    writer.add((ZipMember) entry, content);
                }
            }
            for (Map.Entry<String, byte[]> file : editor.additions().entrySet()) {
                writer.add(file.getKey(), file.getValue());
                edited = true;
            }
            writer.finish();
        }
        return edited;
    }
}
