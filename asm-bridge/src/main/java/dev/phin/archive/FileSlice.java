package dev.phin.archive;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/**
 * A stretch of a file, such as a jar stored in another. Any thread may read it.
 *
 * <p>The file is not mapped, because Windows cannot replace a mapped file.
 */
record FileSlice(FileChannel file, long start, long size) {

    FileSlice part(long offset, long length) {
        return new FileSlice(file, start + offset, length);
    }

    InputStream open() {
        return new Reader(this).stream(0, size);
    }

    byte[] read(long offset, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        fill(buffer, offset);
        return buffer.array();
    }

    private void fill(ByteBuffer buffer, long offset) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, start + offset + buffer.position()) < 0) {
                throw new EOFException("the file ends too soon");
            }
        }
    }

    /** A buffered view for one thread. Zip headers are read a few bytes at a time, too few for a system call each. */
    static final class Reader implements SeekableByteChannel {
        private static final int BLOCK = 32 << 10;

        private final FileSlice slice;
        private final ByteBuffer block;
        private long blockStart = -1;
        private long position;

        Reader(FileSlice slice) {
            this.slice = slice;
            this.block = ByteBuffer.allocate((int) Math.min(BLOCK, slice.size));
        }

        @Override
        public int read(ByteBuffer target) throws IOException {
            if (position >= slice.size) {
                return -1;
            }
            int offset = (int) (position % BLOCK);
            if (blockStart != position - offset) {
                blockStart = position - offset;
                slice.fill(block.clear().limit((int) Math.min(BLOCK, slice.size - blockStart)), blockStart);
            }
            int count = Math.min(target.remaining(), block.limit() - offset);
            target.put(block.array(), offset, count);
            position += count;
            return count;
        }

        /** Moves this reader, and goes on from there. */
        InputStream stream(long offset, long length) {
            position = offset;
            long end = offset + length;
            return new InputStream() {
                @Override
                public int read(byte[] bytes, int from, int count) throws IOException {
                    return position >= end
                            ? -1
                            : Reader.this.read(ByteBuffer.wrap(bytes, from, (int) Math.min(count, end - position)));
                }

                @Override
                public int read() throws IOException {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
                }
            };
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public Reader position(long newPosition) throws IOException {
            if (newPosition < 0) {
                throw new EOFException("an offset is negative");
            }
            position = newPosition;
            return this;
        }

        @Override
        public long size() {
            return slice.size;
        }

        @Override
        public int write(ByteBuffer source) {
            throw new NonWritableChannelException();
        }

        @Override
        public Reader truncate(long size) {
            throw new NonWritableChannelException();
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
