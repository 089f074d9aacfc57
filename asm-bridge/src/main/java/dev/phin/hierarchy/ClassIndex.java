package dev.phin.hierarchy;

import dev.phin.hierarchy.Header.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * The classes of one run: the input, its dependencies and the target JDK. Shared by all threads.
 *
 * <p>A class is read when it is first asked for. Each entry depends on that class's files alone, so the order of the
 * questions cannot change an answer. A class that is damaged, or whose versions disagree, counts as missing.
 */
public final class ClassIndex implements Closeable {
    private static final int KINDS = Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_INTERFACE;
    private static final int MAJOR_VERSION = 6;

    private final ClassSource input;
    private final ClassSource dependencies;
    private final Jdk jdk;
    private final Map<String, Optional<Header>> headers = new ConcurrentHashMap<>(1024);
    private final Map<String, Members> members = new ConcurrentHashMap<>(256);

    /** Targets the running JDK. */
    public ClassIndex(ClassSource input, ClassSource dependencies) {
        this(input, dependencies, Jdk.running());
    }

    private ClassIndex(ClassSource input, ClassSource dependencies, Jdk jdk) {
        this.input = input;
        this.dependencies = dependencies;
        this.jdk = jdk;
    }

    /**
     * Targets the JDK at {@code jdkHome}, or the running one if that is null.
     *
     * @throws IOException if there is no JDK there
     */
    public static ClassIndex open(ClassSource input, ClassSource dependencies, @Nullable Path jdkHome)
            throws IOException {
        return new ClassIndex(input, dependencies, jdkHome == null ? Jdk.running() : Jdk.at(jdkHome));
    }

    /** An index of other classes that shares this one's JDK, and so needs no closing. */
    public ClassIndex withSources(ClassSource input, ClassSource dependencies) {
        return new ClassIndex(input, dependencies, jdk);
    }

    /** Closes the JDK's files. The two sources stay open. */
    @Override
    public void close() throws IOException {
        jdk.close();
    }

    @Nullable
    Header header(String name) {
        Optional<Header> header = headers.get(name);
        if (header == null) {
            header = Optional.ofNullable(readHeader(name));
            headers.put(name, header);
        }
        return header.orElse(null);
    }

    Members members(Header header) {
        Members found = members.get(header.name());
        if (found == null) {
            found = readMembers(header);
            members.put(header.name(), found);
        }
        return found;
    }

    private @Nullable Header readHeader(String name) {
        List<byte[]> versions = new ArrayList<>(1);
        Origin origin = find(name, versions);
        Header agreed = null;
        for (byte[] version : versions) {
            Header header = parseHeader(name, origin, version);
            if (header == null || (agreed != null && !agree(agreed, header))) {
                return null;
            }
            agreed = header;
        }
        return agreed;
    }

    /** A jar may bring its own copy of a JDK class. Either may be the one that is loaded, so both are versions. */
    private Origin find(String name, List<byte[]> versions) {
        versions.addAll(jdk.find(name));
        boolean inJdk = !versions.isEmpty();
        versions.addAll(input.find(name));
        if (!versions.isEmpty()) {
            return inJdk ? Origin.JDK : Origin.INPUT;
        }
        versions.addAll(dependencies.find(name));
        return Origin.DEPENDENCY;
    }

    private static boolean agree(Header a, Header b) {
        return a.access() == b.access()
                && Objects.equals(a.superName(), b.superName())
                && a.interfaces().equals(b.interfaces());
    }

    private static @Nullable Header parseHeader(String name, Origin origin, byte[] bytes) {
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

    private Members readMembers(Header header) {
        List<byte[]> versions = new ArrayList<>(1);
        find(header.name(), versions);
        try {
            Members agreed = Members.of(reader(versions.getFirst()));
            for (int i = 1; i < versions.size(); i++) {
                agreed.intersect(Members.of(reader(versions.get(i))));
            }
            return agreed;
        } catch (RuntimeException | StackOverflowError damaged) { // ASM recurses into nested annotations
            return Members.UNREADABLE;
        }
    }

    /** ASM refuses versions newer than itself, but the parts that are read here do not change with the version. */
    private static ClassReader reader(byte[] bytes) {
        if ((bytes[MAJOR_VERSION + 1] & 0xFF) <= Opcodes.V25) {
            return new ClassReader(bytes);
        }
        byte[] older = bytes.clone();
        older[MAJOR_VERSION + 1] = Opcodes.V25;
        return new ClassReader(older);
    }
}
