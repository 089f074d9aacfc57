package dev.phin.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the methods whose bytecode other tools copy and match, and which must therefore stay exactly as they are. */
final class Templates {
    private static final String INLINE_MARKER = "$i$f$";
    private static final int DECLARED_IN_INLINE_FUNCTION = 1 << 7;

    private final Set<String> inlineFunctions = new HashSet<>();
    private final boolean isKotlin;
    private final boolean isWholeClass;

    Templates(ClassNode node) {
        AnnotationNode metadata = find(node.visibleAnnotations, "kotlin/Metadata;");
        isKotlin = metadata != null;
        isWholeClass = metadata != null && isInsideInlineFunction(node, metadata);
        for (MethodNode method : node.methods) {
            if (hasOwnMarker(method) || find(method.invisibleAnnotations, "kotlin/internal/InlineOnly;") != null) {
                inlineFunctions.add(method.name);
            }
        }
    }

    /** What kind of template it is, or null if it is none. */
    @Nullable
    String kindOf(MethodNode method) {
        if (find(method.visibleAnnotations, "/Advice$OnMethodEnter;") != null
                || find(method.visibleAnnotations, "/Advice$OnMethodExit;") != null) {
            return "Byte Buddy advice";
        }
        if (isWholeClass) {
            return "declared in a Kotlin inline function";
        }
        if (!isKotlin && inlineFunctions.isEmpty()) {
            return null;
        }
        String name = method.name;
        boolean isInline = hasOwnMarker(method)
                || find(method.invisibleAnnotations, "kotlin/internal/InlineOnly;") != null
                || name.endsWith("$$forInline")
                || (name.endsWith("$default") && inlineFunctions.contains(name.substring(0, name.lastIndexOf('$'))))
                || callsMarker(method);
        return isInline ? "a Kotlin inline function" : null;
    }

    // The JVM name may have a suffix that the marker lacks: a hash for value classes, or the module's name.
    private static boolean hasOwnMarker(MethodNode method) {
        for (int i = 0; method.localVariables != null && i < method.localVariables.size(); i++) {
            String variable = method.localVariables.get(i).name;
            if (variable.startsWith(INLINE_MARKER)) {
                String function = variable.substring(INLINE_MARKER.length());
                if (method.name.equals(function) || method.name.startsWith(function + "-")) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean callsMarker(MethodNode method) {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call
                    && (call.owner.endsWith("kotlin/jvm/internal/InlineMarker")
                            || call.name.equals("reifiedOperationMarker")
                            || call.name.equals("needClassReification"))) {
                return true;
            }
        }
        return false;
    }

    /** Before Kotlin 1.6 nothing says so, and any local class might be. */
    private static boolean isInsideInlineFunction(ClassNode node, AnnotationNode metadata) {
        boolean hasFlag = false;
        for (int i = 0; metadata.values != null && i < metadata.values.size(); i += 2) {
            Object key = metadata.values.get(i);
            Object value = metadata.values.get(i + 1);
            if (key.equals("xi") && value instanceof Integer flags && (flags & DECLARED_IN_INLINE_FUNCTION) != 0) {
                return true;
            }
            if (key.equals("mv") && value instanceof List<?> version && version.size() >= 2) {
                hasFlag = version.getFirst() instanceof Integer major
                        && version.get(1) instanceof Integer minor
                        && (major > 1 || minor >= 6);
            }
        }
        return !hasFlag && node.outerClass != null;
    }

    // By suffix, because these libraries are often relocated.
    private static @Nullable AnnotationNode find(@Nullable List<AnnotationNode> annotations, String suffix) {
        for (int i = 0; annotations != null && i < annotations.size(); i++) {
            if (annotations.get(i).desc.endsWith(suffix)) {
                return annotations.get(i);
            }
        }
        return null;
    }
}
