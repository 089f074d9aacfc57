package dev.phin.it.bench;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.objectweb.asm.ClassReader;

/** The bytes of code in some classes, and of those classes deflated one by one, so that tools' zip settings do not count. */
record Weight(long code, long zipped) {
    private static final Weight NOTHING = new Weight(0, 0);

    static Weight of(Path file) throws IOException {
        return of(file.toString(), Files.readAllBytes(file));
    }

    private static Weight of(String name, byte[] bytes) throws IOException {
        if (name.startsWith("META-INF/versions/")) { // ProGuard cannot take them
            return NOTHING;
        }
        if (name.endsWith(".class")) {
            ByteArrayOutputStream zipped = new ByteArrayOutputStream();
            try (OutputStream out = new DeflaterOutputStream(zipped)) {
                out.write(bytes);
            }
            return new Weight(codeOf(new ClassReader(bytes)), zipped.size());
        }
        Weight sum = NOTHING;
        if (name.endsWith(".jar")) {
            try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
                for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                    Weight part = of(entry.getName(), zip.readAllBytes());
                    sum = new Weight(sum.code + part.code, sum.zipped + part.zipped);
                }
            }
        }
        return sum;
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
