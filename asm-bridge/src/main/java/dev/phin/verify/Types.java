package dev.phin.verify;

import dev.phin.ir.Descriptors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Verification types, one to a slot. Beside the constants here, a string is a class or an array, and a {@code new}
 * instruction stands for its uninitialized object. Inference adds {@link Union} and {@link Subroutines.Address}.
 */
final class Types {
    static final Object TOP = Opcodes.TOP;
    static final Object INT = Opcodes.INTEGER;
    static final Object FLOAT = Opcodes.FLOAT;
    static final Object LONG = Opcodes.LONG;
    static final Object DOUBLE = Opcodes.DOUBLE;
    static final Object NULL = Opcodes.NULL;
    static final Object UNINITIALIZED_THIS = Opcodes.UNINITIALIZED_THIS;
    /** The second slot of a long or a double. */
    static final Object HALF = new Object();

    static final String OBJECT = "java/lang/Object";
    static final String THROWABLE = "java/lang/Throwable";

    private static final Object[] CONSTANTS = {TOP, INT, FLOAT, DOUBLE, LONG, NULL, UNINITIALIZED_THIS};
    private static final String[] NAMES = {"top", "int", "float", "double", "long", "null", "uninitialized this"};

    private Types() {}

    /** A method descriptor, or a field's as a result without arguments. */
    static final class Signature {
        final Object[] arguments;
        final int argumentSlots;
        final @Nullable Object result;

        Signature(String descriptor) {
            List<Object> types = new ArrayList<>();
            int at = 0;
            int slots = 0;
            if (descriptor.charAt(0) == '(') {
                for (at = 1; descriptor.charAt(at) != ')'; ) {
                    int end = Descriptors.end(descriptor, at);
                    Object type = of(descriptor, at, end);
                    types.add(type);
                    slots += size(type);
                    at = end;
                }
                at++;
            }
            arguments = types.toArray();
            argumentSlots = slots;
            result = descriptor.charAt(at) == 'V' ? null : of(descriptor, at, descriptor.length());
        }
    }

    static Object of(String descriptor, int start, int end) {
        return switch (descriptor.charAt(start)) {
            case 'L' -> descriptor.substring(start + 1, end - 1);
            case '[' -> descriptor.substring(start, end);
            case 'J' -> LONG;
            case 'D' -> DOUBLE;
            case 'F' -> FLOAT;
            case 'Z', 'B', 'C', 'S', 'I' -> INT;
            default -> throw new IllegalArgumentException("bad descriptor " + descriptor);
        };
    }

    /** The constant with this code in a frame, whichever box it came in. */
    static Object constant(int code) {
        return CONSTANTS[code];
    }

    static int size(Object type) {
        return type == LONG || type == DOUBLE ? 2 : 1;
    }

    /** Is it an initialized object, an array or null? */
    static boolean isObject(Object type) {
        return type instanceof String || type == NULL || type instanceof Union;
    }

    static boolean isReference(Object type) {
        return isObject(type) || type == UNINITIALIZED_THIS || type instanceof TypeInsnNode;
    }

    static String arrayOf(String component) {
        return component.charAt(0) == '['
                ? "[".concat(component)
                : "[L".concat(component).concat(";");
    }

    static String describe(Object type) {
        if (type instanceof Integer code) {
            return NAMES[code];
        }
        if (type instanceof TypeInsnNode allocation) {
            return "uninitialized " + allocation.desc;
        }
        return type == HALF ? "half of a long or double" : type.toString();
    }
}
