package dev.phin.archive;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.io.IOUtils;

/** An entry of a zip file. Whatever is inflated is checked against its checksum. */
final class ZipMember extends Entry {
    private static final int BUFFER = 32 << 10;

    private final Zip zip;
    final ZipHeader header;

    ZipMember(Zip zip, ZipArchiveEntry entry) throws ArchiveException {
        super(zip, nameOf(entry));
        this.zip = zip;
        header = ZipHeader.of(entry);
        if (entry.getGeneralPurposeBit().usesEncryption()) {
            throw new ArchiveException(location(), "is encrypted, which no JVM can read");
        }
        if (!isStored() && entry.getMethod() != ZipArchiveEntry.DEFLATED) {
            throw new ArchiveException(
                    location(), "uses compression method " + entry.getMethod() + ", which no JVM can read");
        }
        if (isStored() && header.storedSize() != size()) {
            throw corrupt();
        }
        className = isFile() ? ClassNames.expectedAt(name()) : null;
    }

    /** The JVM reads names as UTF-8, whatever the entry's flags say. As a rule the entry has that string already. */
    private static String nameOf(ZipArchiveEntry entry) {
        String name = new String(entry.getRawName(), StandardCharsets.UTF_8);
        return name.equals(entry.getName()) ? entry.getName() : name;
    }

    private boolean isStored() {
        return header.isStored();
    }

    /** The name as the file has it, with a char for each byte. */
    String rawName() {
        byte[] odd = header.oddName();
        return odd == null ? name() : ZipHeader.charPerByte(odd);
    }

    @Override
    public boolean isFile() {
        return header.isFile();
    }

    @Override
    public String location() {
        return zip.location() + "!/" + name();
    }

    @Override
    public long size() {
        return header.size();
    }

    ArchiveException corrupt() {
        return zip.damaged("the entry " + name() + " is corrupt");
    }

    @Override
    public byte[] read() throws ArchiveException {
        try {
            byte[] stored = stored();
            byte[] bytes = isStored() ? stored : inflate(stored);
            if (crc(bytes) != header.checksum()) {
                throw corrupt();
            }
            return bytes;
        } catch (IOException e) {
            throw ArchiveException.cannot("read", location(), e);
        }
    }

    byte[] stored() throws IOException {
        long most = Math.max(size(), header.storedSize());
        if (most > Limits.MAX_CLASS_BYTES) {
            Limits.checkInMemory(location(), most);
        }
        return zip.slice.read(header.dataOffset(), (int) header.storedSize());
    }

    @Override
    public InputStream open() {
        InputStream raw =
                zip.slice.part(header.dataOffset(), header.storedSize()).open();
        if (isStored()) {
            return raw;
        }
        return new InflaterInputStream(raw, new Inflater(true), 4096) {
            @Override
            public void close() {
                inf.end();
            }
        };
    }

    private byte[] inflate(byte[] stored) throws ArchiveException {
        Inflater inflater = new Inflater(true);
        try {
            byte[] bytes = new byte[(int) size()];
            inflater.setInput(stored);
            if (inflater.inflate(bytes) != bytes.length) {
                throw corrupt();
            }
            return bytes;
        } catch (DataFormatException e) {
            throw corrupt();
        } finally {
            inflater.end();
        }
    }

    /** A stored jar is read where it lies, and a compressed one from the input's scratch file. */
    @Override
    FileSlice slice(Input input) throws IOException {
        input.limits.charge(location(), size());
        FileSlice stored = zip.slice.part(header.dataOffset(), header.storedSize());
        InputStream raw = stored.open();
        if (isStored()) {
            copyChecked(raw, OutputStream.nullOutputStream());
            return stored;
        }
        Inflater inflater = new Inflater(true);
        try {
            FileChannel scratch = input.scratch();
            long start = scratch.position();
            copyChecked(new InflaterInputStream(raw, inflater, BUFFER), Channels.newOutputStream(scratch));
            return new FileSlice(scratch, start, size());
        } catch (ZipException | EOFException e) {
            throw corrupt();
        } finally {
            inflater.end();
        }
    }

    private void copyChecked(InputStream from, OutputStream to) throws IOException {
        CRC32 crc = new CRC32();
        long copied = IOUtils.copyLarge(new CheckedInputStream(from, crc), to, 0, size(), new byte[BUFFER]);
        if (copied != size() || crc.getValue() != header.checksum()) {
            throw corrupt();
        }
    }

    @Override
    public Content pack(byte[] bytes) {
        return new Content(isStored() ? bytes : deflate(bytes), bytes.length, crc(bytes));
    }

    private static byte[] deflate(byte[] bytes) {
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        deflater.setInput(bytes);
        deflater.finish();
        byte[] chunk = new byte[Math.min(bytes.length + 64, BUFFER)];
        ByteArrayOutputStream deflated = new ByteArrayOutputStream(0);
        while (!deflater.finished()) {
            deflated.write(chunk, 0, deflater.deflate(chunk));
        }
        deflater.end();
        return deflated.toByteArray();
    }

    @Override
    public Content pack(Path file) throws IOException {
        long size = Files.size(file);
        CRC32 crc = new CRC32();
        Path deflated = file.resolveSibling(file.getFileName() + ".deflated");
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        try (InputStream in = new CheckedInputStream(Files.newInputStream(file), crc);
                OutputStream out = isStored()
                        ? OutputStream.nullOutputStream()
                        : new DeflaterOutputStream(Files.newOutputStream(deflated), deflater, BUFFER)) {
            in.transferTo(out);
        } finally {
            deflater.end();
        }
        if (!isStored()) {
            Files.delete(file);
        }
        return new Content(isStored() ? file : deflated, size, crc.getValue());
    }

    private static long crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }
}
