package dev.phin.bytecode;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.TypeAnnotationNode;

/** The type annotations of an instruction, a catch clause or a variable, which the IR carries without looking. */
public record TypeAnnotations(List<TypeAnnotationNode> visible, List<TypeAnnotationNode> invisible) {
    public static @Nullable TypeAnnotations of(
            @Nullable List<TypeAnnotationNode> visible, @Nullable List<TypeAnnotationNode> invisible) {
        if (visible == null && invisible == null) {
            return null;
        }
        return new TypeAnnotations(visible == null ? List.of() : visible, invisible == null ? List.of() : invisible);
    }
}
