package dev.phin.pool;

import static dev.phin.pool.Cursor.TEXT;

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

    /** Adds the places of the code offsets to {@code offsets}, and of each start with a length to {@code ranges}. */
    static void scanTyped(Cursor in, Ints offsets, Ints ranges) {
        for (int count = in.u2(); count > 0; count--) {
            scanTarget(in, offsets, ranges);
            int steps = in.u1();
            in.at += 2 * steps;
            scan(in, 0);
        }
    }

    private static void scanTarget(Cursor in, Ints offsets, Ints ranges) {
        int target = in.u1();
        if (target >= TypeReference.INSTANCEOF && target <= TypeReference.METHOD_REFERENCE_TYPE_ARGUMENT) {
            offsets.add(in.at);
            in.at += target >= TypeReference.CAST ? 3 : 2;
            return;
        }
        switch (target) {
            case TypeReference.FIELD, TypeReference.METHOD_RETURN, TypeReference.METHOD_RECEIVER -> {}
            case TypeReference.CLASS_TYPE_PARAMETER,
                    TypeReference.METHOD_TYPE_PARAMETER,
                    TypeReference.METHOD_FORMAL_PARAMETER -> in.at++;
            case TypeReference.CLASS_EXTENDS,
                    TypeReference.CLASS_TYPE_PARAMETER_BOUND,
                    TypeReference.METHOD_TYPE_PARAMETER_BOUND,
                    TypeReference.THROWS,
                    TypeReference.EXCEPTION_PARAMETER -> in.at += 2;
            case TypeReference.LOCAL_VARIABLE, TypeReference.RESOURCE_VARIABLE -> {
                for (int count = in.u2(); count > 0; count--) {
                    ranges.add(in.at);
                    in.at += 6;
                }
            }
            default -> throw new ClassFormatException("a type annotation has no known target");
        }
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
