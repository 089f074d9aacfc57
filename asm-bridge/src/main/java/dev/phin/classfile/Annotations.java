package dev.phin.classfile;

import static dev.phin.classfile.Cursor.TEXT;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.TypeReference;

/** Finds the pool indexes and code offsets in annotations (JVMS 4.7.16 to 4.7.22). */
final class Annotations {
    /** Far above what compilers write, and far below what overflows the stack here or in ASM. */
    private static final int MAX_DEPTH = 200;

    private Annotations() {}

    static void scanAll(Cursor in) {
        for (int count = in.u2(); count > 0; count--) {
            scan(in, 0);
        }
    }

    /** What a method's code offers as targets. It collects the places of the offsets, and of each start with a length. */
    @SuppressWarnings("ArrayRecordComponent")
    record Targets(boolean[] boundaries, int handlers, int slots, Ints offsets, Ints ranges) {
        private boolean isBoundary(int offset) {
            return offset < boundaries.length && boundaries[offset];
        }
    }

    /** Reads a table of type annotations, and tells the cursor if one is invalid. Outside code there are no targets. */
    static void scanTyped(Cursor in, int end, @Nullable Targets code) {
        int table = in.at;
        boolean isValid = true;
        for (int count = in.u2(); count > 0; count--) {
            int target = in.u1();
            int size = targetSize(in, target);
            if (size < 0) {
                isValid = false;
                in.skipUnknown(end);
                break;
            }
            int next = in.at + size;
            isValid &= code == null ? target < TypeReference.LOCAL_VARIABLE : scanTarget(in, target, code);
            in.at = next;
            int steps = in.u1();
            in.at += 2 * steps;
            scan(in, 0);
        }
        if (!isValid) {
            in.invalidAnnotations.add(table);
        }
    }

    /** The bytes of the target that follows its kind; negative if the kind is unknown. */
    private static int targetSize(Cursor in, int target) {
        return switch (target) {
            case TypeReference.FIELD, TypeReference.METHOD_RETURN, TypeReference.METHOD_RECEIVER -> 0;
            case TypeReference.CLASS_TYPE_PARAMETER,
                    TypeReference.METHOD_TYPE_PARAMETER,
                    TypeReference.METHOD_FORMAL_PARAMETER -> 1;
            case TypeReference.CLASS_EXTENDS,
                    TypeReference.CLASS_TYPE_PARAMETER_BOUND,
                    TypeReference.METHOD_TYPE_PARAMETER_BOUND,
                    TypeReference.THROWS -> 2;
            case TypeReference.LOCAL_VARIABLE, TypeReference.RESOURCE_VARIABLE -> 2 + 6 * Bytes.u2(in.bytes, in.at);
            default ->
                target < TypeReference.EXCEPTION_PARAMETER || target > TypeReference.METHOD_REFERENCE_TYPE_ARGUMENT
                        ? -1
                        : target < TypeReference.CAST ? 2 : 3;
        };
    }

    /** Returns whether the target is in the code. */
    private static boolean scanTarget(Cursor in, int target, Targets code) {
        if (target < TypeReference.LOCAL_VARIABLE) {
            return false;
        }
        int place = in.at;
        int first = in.u2();
        if (target == TypeReference.EXCEPTION_PARAMETER) {
            return first < code.handlers;
        }
        if (target > TypeReference.EXCEPTION_PARAMETER) {
            boolean isInstruction = code.isBoundary(first) && first < code.boundaries.length - 1;
            if (isInstruction) {
                code.offsets.add(place);
            }
            return isInstruction;
        }
        boolean isValid = true;
        for (int count = first; count > 0; count--) {
            int range = in.at;
            int from = in.u2();
            int to = from + in.u2();
            boolean isInCode = code.isBoundary(from) && code.isBoundary(to);
            if (isInCode) {
                code.ranges.add(range);
            }
            isValid &= in.u2() < code.slots && isInCode;
        }
        return isValid;
    }

    private static void scan(Cursor in, int depth) {
        in.reference(TEXT);
        for (int count = in.u2(); count > 0; count--) {
            in.reference(TEXT);
            scanValue(in, depth);
        }
    }

    static void scanValue(Cursor in, int depth) {
        ClassFormatException.require(depth < MAX_DEPTH, "annotations are nested too deeply");
        switch (in.u1()) {
            case 'B', 'C', 'I', 'S', 'Z' -> in.reference(1 << Pool.INTEGER);
            case 'F' -> in.reference(1 << Pool.FLOAT);
            case 'J' -> in.reference(1 << Pool.LONG);
            case 'D' -> in.reference(1 << Pool.DOUBLE);
            case 's', 'c' -> in.reference(TEXT);
            case 'e' -> {
                in.reference(TEXT);
                in.reference(TEXT);
            }
            case '@' -> scan(in, depth + 1);
            case '[' -> {
                for (int count = in.u2(); count > 0; count--) {
                    scanValue(in, depth + 1);
                }
            }
            default -> throw new ClassFormatException("an annotation has a value of no known kind");
        }
    }
}
