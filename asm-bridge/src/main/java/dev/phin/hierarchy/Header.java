package dev.phin.hierarchy;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** The place of a class in the hierarchy. Only {@code Object} has no superclass. */
record Header(
        String name, Origin origin, int access, @Nullable String superName, List<String> interfaces) {

    enum Origin {
        INPUT,
        JDK,
        /** May be absent or another version where the program runs. So may a class that only some JDKs have. */
        DEPENDENCY
    }

    private static final int KINDS = Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_INTERFACE;
    private static final int MAJOR_VERSION = 6;

    /** What all versions of a class say. Null if one is damaged, or if they differ in more than the JDK's classes do. */
    static @Nullable Header agreed(String name, Origin origin, List<byte[]> versions) {
        Header agreed = null;
        for (byte[] version : versions) {
            Header header = parse(name, origin, version);
            agreed = header == null || agreed == null ? header : agreed.intersect(header);
            if (agreed == null) {
                return null;
            }
        }
        return agreed;
    }

    /** Only the JDK's interfaces may be cut down, since nothing is concluded from one that a class of it lacks. */
    private @Nullable Header intersect(Header other) {
        if (isInterface() != other.isInterface() || !Objects.equals(superName, other.superName)) {
            return null;
        }
        if (access == other.access && interfaces.equals(other.interfaces)) {
            return this;
        }
        List<String> common = new ArrayList<>(interfaces);
        common.retainAll(other.interfaces);
        return origin == Origin.INPUT ? null : new Header(name, origin, access & other.access, superName, common);
    }

    private static @Nullable Header parse(String name, Origin origin, byte[] bytes) {
        try {
            ClassReader reader = reader(bytes);
            String superName = reader.getSuperName();
            if (!name.equals(reader.getClassName()) || (superName == null) != name.equals(ClassHierarchy.OBJECT)) {
                return null;
            }
            return new Header(name, origin, reader.getAccess() & KINDS, superName, List.of(reader.getInterfaces()));
        } catch (RuntimeException damaged) {
            return null;
        }
    }

    /** ASM refuses versions newer than itself, but the parts that are read here do not change with the version. */
    static ClassReader reader(byte[] bytes) {
        if ((bytes[MAJOR_VERSION + 1] & 0xFF) <= Opcodes.V25) {
            return new ClassReader(bytes);
        }
        byte[] older = bytes.clone();
        older[MAJOR_VERSION + 1] = Opcodes.V25;
        return new ClassReader(older);
    }

    boolean isInterface() {
        return (access & Opcodes.ACC_INTERFACE) != 0;
    }

    boolean isPublic() {
        return (access & Opcodes.ACC_PUBLIC) != 0;
    }

    boolean isFinal() {
        return (access & Opcodes.ACC_FINAL) != 0;
    }
}
