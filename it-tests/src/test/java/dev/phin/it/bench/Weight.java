package dev.phin.it.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import org.objectweb.asm.ClassReader;

/** The bytes of code in some classes, and of those classes deflated one by one, so that tools' zip settings do not count. */
record Weight(long code, long zipped) {
    static Weight of(Path file) throws IOException {
        List<Weight> classes = new ArrayList<>();
        Classes.forEach(file, bytes -> classes.add(new Weight(codeOf(new ClassReader(bytes)), zippedSize(bytes))));
        return new Weight(
                classes.stream().mapToLong(Weight::code).sum(),
                classes.stream().mapToLong(Weight::zipped).sum());
    }

    private static int zippedSize(byte[] bytes) {
        Deflater deflater = new Deflater();
        deflater.setInput(bytes);
        deflater.finish();
        int size = deflater.deflate(new byte[2 * bytes.length]);
        deflater.end();
        return size;
    }

    /** Walks the attributes of the fields and then of the methods (JVMS 4.1). */
    private static long codeOf(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
        long code = 0;
        for (int table = 0; table < 2; table++) {
            int members = reader.readUnsignedShort(at);
            for (at += 2; members > 0; members--) {
                int attributes = reader.readUnsignedShort(at + 6);
                for (at += 8; attributes > 0; attributes--) {
                    code += reader.readUTF8(at, buffer).equals("Code") ? reader.readInt(at + 10) : 0;
                    at += 6 + reader.readInt(at + 2);
                }
            }
        }
        return code;
    }
}
