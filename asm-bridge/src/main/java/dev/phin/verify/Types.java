package dev.phin.verify;

import dev.phin.ir.Descriptors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Verification types, one to a slot. Beside the constants here, a string is a class or an array, and a {@code new}
 * instruction stands for its uninitialized object. Inference adds {@link Union} and {@link Subroutines.Address}.
 */
final class Types {
    /** The types that have no name, in the order of their codes in a frame. */
    enum Basic {
        TOP,
        INT,
        FLOAT,
        DOUBLE,
        LONG,
        NULL,
        UNINITIALIZED_THIS,
        /** The second slot of a long or a double. */
        HALF
    }

    static final Basic TOP = Basic.TOP;
    static final Basic INT = Basic.INT;
    static final Basic FLOAT = Basic.FLOAT;
    static final Basic LONG = Basic.LONG;
    static final Basic DOUBLE = Basic.DOUBLE;
    static final Basic NULL = Basic.NULL;
    static final Basic UNINITIALIZED_THIS = Basic.UNINITIALIZED_THIS;
    static final Basic HALF = Basic.HALF;

    static final String OBJECT = "java/lang/Object";
    static final String THROWABLE = "java/lang/Throwable";

    private static final Basic[] BY_CODE = Basic.values();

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
    static Basic constant(int code) {
        return BY_CODE[code];
    }

    /** The item that ASM writes in a frame. */
    static Integer frameItem(Basic type) {
        return switch (type) {
            case TOP, HALF -> Opcodes.TOP;
            case INT -> Opcodes.INTEGER;
            case FLOAT -> Opcodes.FLOAT;
            case DOUBLE -> Opcodes.DOUBLE;
            case LONG -> Opcodes.LONG;
            case NULL -> Opcodes.NULL;
            case UNINITIALIZED_THIS -> Opcodes.UNINITIALIZED_THIS;
        };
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
        return switch (type) {
            case Basic.HALF -> "half of a long or double";
            case Basic basic -> basic.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            case TypeInsnNode allocation -> "uninitialized " + allocation.desc;
            default -> type.toString();
        };
    }
}
