package dev.phin.hierarchy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** The access flags of the fields and methods that one class declares. */
final class Members extends ClassVisitor {
    static final int ABSENT = -1;
    /** The versions of the class disagree, or it cannot be read. */
    static final int UNSURE = -2;

    /** The flags that matter to other classes. */
    private static final int LINKAGE = Opcodes.ACC_PUBLIC
            | Opcodes.ACC_PROTECTED
            | Opcodes.ACC_PRIVATE
            | Opcodes.ACC_STATIC
            | Opcodes.ACC_VOLATILE;

    private static final Members UNREADABLE = new Members();

    private final Map<String, Integer> flags = new HashMap<>();
    private @Nullable String nestHost;

    private Members() {
        super(Opcodes.ASM9);
    }

    static Members agreed(List<byte[]> versions) {
        try {
            Members agreed = of(Header.reader(versions.getFirst()));
            for (int i = 1; i < versions.size(); i++) {
                agreed.intersect(of(Header.reader(versions.get(i))));
            }
            return agreed;
        } catch (RuntimeException | StackOverflowError damaged) { // ASM recurses into nested annotations
            return UNREADABLE;
        }
    }

    private static Members of(ClassReader reader) {
        Members members = new Members();
        reader.accept(members, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
        return members;
    }

    static Members of(ClassNode node) {
        Members members = new Members();
        members.nestHost = node.nestHostClass;
        for (FieldNode field : node.fields) {
            members.flags.put(key(field.name, field.desc), field.access);
        }
        for (MethodNode method : node.methods) {
            members.flags.put(key(method.name, method.desc), method.access);
        }
        return members;
    }

    /** No name holds a dot, so the key is unique. */
    static String key(String name, String descriptor) {
        return name.concat(".").concat(descriptor);
    }

    /** The member's access flags, {@link #ABSENT} or {@link #UNSURE}. */
    int access(String key) {
        return this == UNREADABLE ? UNSURE : flags.getOrDefault(key, ABSENT);
    }

    @Nullable
    String nestHost() {
        return nestHost;
    }

    /** Forgets whatever another version of the class says differently. */
    private void intersect(Members other) {
        for (Map.Entry<String, Integer> entry : flags.entrySet()) {
            if (other.access(entry.getKey()) != entry.getValue()) {
                entry.setValue(UNSURE);
            }
        }
        for (String key : other.flags.keySet()) {
            flags.putIfAbsent(key, UNSURE);
        }
        if (!Objects.equals(nestHost, other.nestHost)) {
            nestHost = null;
        }
    }

    @Override
    public void visitNestHost(String host) {
        nestHost = host;
    }

    @Override
    public @Nullable FieldVisitor visitField(
            int access, String name, String descriptor, @Nullable String signature, @Nullable Object value) {
        flags.put(key(name, descriptor), access & LINKAGE);
        return null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        flags.put(key(name, descriptor), access & LINKAGE);
        return null;
    }
}
