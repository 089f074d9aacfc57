package dev.phin.ir;

import java.util.ArrayList;
import java.util.List;

/** Reads and writes method descriptors. */
public final class Descriptors {
    private Descriptors() {}

    public static List<Type> parameters(String descriptor) {
        List<Type> types = new ArrayList<>();
        for (int at = 1; descriptor.charAt(at) != ')'; ) {
            int end = end(descriptor, at);
            types.add(Type.of(descriptor, at, end));
            at = end;
        }
        return types;
    }

    public static int parameterCount(String descriptor) {
        int count = 0;
        for (int at = 1; descriptor.charAt(at) != ')'; at = end(descriptor, at)) {
            count++;
        }
        return count;
    }

    public static Type result(String descriptor) {
        // A class name may hold a parenthesis, so the parameters have to be walked.
        int at = 1;
        while (descriptor.charAt(at) != ')') {
            at = end(descriptor, at);
        }
        return Type.of(descriptor, at + 1, descriptor.length());
    }

    public static String method(List<Type> parameters, Type result) {
        StringBuilder text = new StringBuilder("(");
        for (Type parameter : parameters) {
            text.append(parameter.descriptor());
        }
        return text.append(')').append(result.descriptor()).toString();
    }

    /** Where the field descriptor that begins at {@code start} ends. */
    public static int end(String descriptor, int start) {
        int at = start;
        while (descriptor.charAt(at) == '[') {
            at++;
        }
        int last = descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at;
        if (last < 0) {
            throw new IllegalArgumentException("not a descriptor: " + descriptor);
        }
        return last + 1;
    }
}
