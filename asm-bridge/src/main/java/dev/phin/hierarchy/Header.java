package dev.phin.hierarchy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The place of a class in the hierarchy. Only {@code Object} has no superclass. */
record Header(
        String name, Origin origin, int access, @Nullable String superName, List<String> interfaces) {

    enum Origin {
        INPUT,
        JDK,
        /** May be replaced by another version before the program runs. */
        DEPENDENCY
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
