package dev.phin.shrink.rules;

import java.util.List;
import java.util.function.Supplier;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** What a rule asks of the flags and annotations of a class or a member. */
record Modifiers(int required, int forbidden, List<Wildcards> annotations) {
    private static final int VISIBILITY = Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED | Opcodes.ACC_PRIVATE;

    static final Modifiers NONE = new Modifiers(0, 0, List.of());

    /** Of several visibilities, any one will do. */
    boolean fit(int access, Supplier<List<String>> descriptors, List<String> captures) {
        if ((access & forbidden) != 0
                || (~access & required & ~VISIBILITY) != 0
                || ((required & VISIBILITY) != 0 && (access & required & VISIBILITY) == 0)) {
            return false;
        }
        return annotations.stream()
                .allMatch(wanted -> descriptors.get().stream()
                        .anyMatch(it ->
                                !it.isEmpty() && wanted.matches(Type.getType(it).getClassName(), captures)));
    }
}
