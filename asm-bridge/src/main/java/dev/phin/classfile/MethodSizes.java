package dev.phin.classfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.ClassReader;

/** The sizes of a class's methods, at a small part of the cost of a {@link ClassFile}: nothing is checked. */
public record MethodSizes(String owner, List<Method> methods) {
    /** A method that has code, and the bytes of that. */
    public record Method(String name, String descriptor, int size) {}

    /**
     * Reads each length from its Code attribute, which ASM's visitors do not reveal (JVMS 4.7.3).
     *
     * @throws RuntimeException if the class is damaged or too new
     */
    public static MethodSizes read(byte[] classFile) {
        ClassReader reader = new ClassReader(classFile);
        char[] buffer = new char[reader.getMaxStringLength()];
        List<Method> methods = new ArrayList<>();
        int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
        for (int table = 0; table < 2; table++) {
            int members = reader.readUnsignedShort(at);
            at += 2;
            while (members-- > 0) {
                int member = at;
                at += 8;
                for (int attributes = reader.readUnsignedShort(member + 6); attributes > 0; attributes--) {
                    if (table == 1 && "Code".equals(reader.readUTF8(at, buffer))) {
                        methods.add(new Method(
                                Objects.requireNonNull(reader.readUTF8(member + 2, buffer)),
                                Objects.requireNonNull(reader.readUTF8(member + 4, buffer)),
                                reader.readInt(at + 10)));
                    }
                    at += 6 + Objects.checkIndex(reader.readInt(at + 2), Integer.MAX_VALUE - at - 6);
                }
            }
        }
        return new MethodSizes(Objects.requireNonNull(reader.getClassName()), methods);
    }
}
