package dev.phin.shrink.program;

import dev.phin.archive.Entry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;

/** Takes apart the names of classes. */
public final class Names {
    /** The simple name of the class that Phin adds, to report what it has removed. */
    public static final String GUARD = "$phin$Guard";

    private Names() {}

    public static String simpleName(String name) {
        return name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('$')) + 1);
    }

    public static boolean isGuard(String className) {
        return className.endsWith(GUARD);
    }

    /** Is it one of the methods that each object has and that tell nothing of its class? */
    public static boolean isBlindToClass(String method, String descriptor) {
        return switch (method) {
            case "equals" -> descriptor.equals("(Ljava/lang/Object;)Z");
            case "hashCode", "ordinal" -> descriptor.equals("()I");
            case "notify", "notifyAll" -> descriptor.equals("()V");
            case "wait" -> descriptor.matches("\\((J|JI)?\\)V");
            default -> false;
        };
    }

    /** The internal name of a class's package; empty for the unnamed one. */
    public static String packageOf(String className) {
        return className.substring(0, Math.max(0, className.lastIndexOf('/')));
    }

    /** The folder that the path of a class's package starts in. */
    public static String rootOf(Entry classFile) {
        String path = classFile.name();
        String end = classFile.className() + ".class";
        // An input folder may lie below the root of its classes.
        return path.endsWith(end) ? path.substring(0, path.length() - end.length()) : "";
    }

    /** The class in an internal name or an array's descriptor; null for an array of primitives. */
    public static @Nullable String elementOf(String name) {
        if (!name.startsWith("[")) {
            return name;
        }
        return name.endsWith(";") ? name.substring(name.lastIndexOf('[') + 2, name.length() - 1) : null;
    }

    /** The classes that a descriptor or a generic signature names. */
    public static List<String> classesIn(String signature, boolean isOneType) {
        List<String> names = new ArrayList<>();
        if (signature.indexOf('<') < 0) {
            // Most are plain descriptors, which need no parser.
            for (int at = 0; at < signature.length(); at++) {
                char kind = signature.charAt(at);
                int end = kind == 'L' || kind == 'T' ? signature.indexOf(';', at) : at;
                if (kind == 'L' && end > 0) {
                    names.add(signature.substring(at + 1, end));
                }
                at = end < 0 ? signature.length() : end;
            }
            return names;
        }
        Deque<String> open = new ArrayDeque<>(2);
        SignatureVisitor collector = new SignatureVisitor(Opcodes.ASM9) {
            @Override
            public void visitClassType(String name) {
                open.push(name);
            }

            @Override
            public void visitInnerClassType(String name) {
                open.push(open.pop() + '$' + name);
            }

            @Override
            public void visitEnd() {
                names.add(open.pop());
            }
        };
        try {
            if (isOneType) {
                new SignatureReader(signature).acceptType(collector);
            } else {
                new SignatureReader(signature).accept(collector);
            }
        } catch (RuntimeException malformed) {
            // The JVM does not check signatures, and reflection would fail on this one too.
        }
        return names;
    }
}
