package dev.phin.classfile;

import static dev.phin.classfile.ClassFormatException.require;

import org.objectweb.asm.Opcodes;

/** Checks the entries of a pool, used or not, as the JVM does when it defines a class (JVMS 4.2 to 4.4). */
final class PoolCheck {
    private static final int MAX_DIMENSIONS = 255;
    private static final int TEXT = 1 << Pool.UTF8;

    private final Pool pool;
    private final byte[] bytes;
    private final int version;
    /** The descriptors that have been checked; many members share each. */
    private final boolean[] checked;

    PoolCheck(Pool pool, int version) {
        this.pool = pool;
        this.version = version;
        bytes = pool.bytes;
        checked = new boolean[pool.count];
    }

    void checkFrom(int first) {
        require(pool.end <= bytes.length, "the file is cut short");
        for (int index = first; index < pool.count; index++) {
            checkLinks(index);
        }
        for (int index = first; index < pool.count; index++) {
            checkNames(index);
        }
    }

    private void checkLinks(int index) {
        int tag = pool.tags[index];
        if (tag >= Pool.HANDLE) {
            int since = tag == Pool.DYNAMIC ? Opcodes.V11 : tag >= Pool.MODULE ? Opcodes.V9 : Opcodes.V1_7;
            require(version >= since, "a constant is of a kind that the class's version does not have");
        }
        switch (tag) {
            case Pool.UTF8 -> checkEncoding(index);
            case Pool.CLASS, Pool.STRING, Pool.METHOD_TYPE, Pool.MODULE, Pool.PACKAGE ->
                pool.expect(pool.last(index), TEXT);
            case Pool.FIELD, Pool.METHOD, Pool.INTERFACE_METHOD -> {
                pool.expect(pool.first(index), 1 << Pool.CLASS);
                pool.expect(pool.last(index), 1 << Pool.NAME_AND_TYPE);
            }
            case Pool.NAME_AND_TYPE -> {
                pool.expect(pool.first(index), TEXT);
                pool.expect(pool.last(index), TEXT);
            }
            case Pool.DYNAMIC, Pool.CALL_SITE -> pool.expect(pool.last(index), 1 << Pool.NAME_AND_TYPE);
            case Pool.HANDLE -> pool.expect(pool.last(index), handleTargets(bytes[pool.offsets[index] + 1]));
            default -> {}
        }
    }

    private int handleTargets(int kind) {
        return switch (kind) {
            case Opcodes.H_GETFIELD, Opcodes.H_GETSTATIC, Opcodes.H_PUTFIELD, Opcodes.H_PUTSTATIC -> 1 << Pool.FIELD;
            case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_NEWINVOKESPECIAL -> 1 << Pool.METHOD;
            case Opcodes.H_INVOKESTATIC, Opcodes.H_INVOKESPECIAL ->
                1 << Pool.METHOD | (version >= Opcodes.V1_8 ? 1 << Pool.INTERFACE_METHOD : 0);
            case Opcodes.H_INVOKEINTERFACE -> 1 << Pool.INTERFACE_METHOD;
            default -> throw new ClassFormatException("a method handle is of no known kind");
        };
    }

    private void checkNames(int index) {
        int tag = pool.tags[index];
        switch (tag) {
            case Pool.CLASS -> checkClassName(pool.last(index));
            case Pool.NAME_AND_TYPE -> checkMember(pool.first(index), pool.last(index), isMethod(pool.last(index)));
            case Pool.METHOD_TYPE -> checkDescriptor(pool.last(index), true);
            case Pool.FIELD, Pool.DYNAMIC -> checkDescriptor(pool.last(pool.last(index)), false);
            case Pool.METHOD, Pool.INTERFACE_METHOD, Pool.CALL_SITE -> {
                int name = pool.first(pool.last(index));
                checkDescriptor(pool.last(pool.last(index)), true);
                require(tag != Pool.METHOD || !isInitializer(name) || isConstructor(name), "<clinit> is referred to");
            }
            case Pool.HANDLE -> {
                int kind = bytes[pool.offsets[index] + 1];
                boolean constructs = isConstructor(pool.first(pool.last(pool.last(index))));
                require(
                        kind < Opcodes.H_INVOKEVIRTUAL
                                || kind == Opcodes.H_INVOKEINTERFACE
                                || constructs == (kind == Opcodes.H_NEWINVOKESPECIAL),
                        "a method handle's kind does not fit its name");
            }
            default -> {}
        }
    }

    /** Modified UTF-8. Before version 48 a character may take more bytes than it needs. */
    private void checkEncoding(int index) {
        for (int at = pool.textStart(index), end = pool.entryEnd(index); at < end; at++) {
            int lead = bytes[at];
            if (lead <= 0) {
                int more = (lead & 0xE0) == 0xC0 ? 1 : (lead & 0xF0) == 0xE0 ? 2 : 0;
                boolean valid = more > 0 && at + more < end;
                int character = lead & (0x3F >> more);
                for (int i = 0; valid && i < more; i++) {
                    valid = (bytes[++at] & 0xC0) == 0x80;
                    character = character << 6 | (bytes[at] & 0x3F);
                }
                boolean shortest = more == 1 ? character == 0 || character >= 0x80 : character >= 0x800;
                if (!valid || (!shortest && version >= Opcodes.V1_4)) {
                    throw new ClassFormatException("constant " + index + " is not valid UTF-8");
                }
            }
        }
    }

    private boolean isMethod(int descriptor) {
        return pool.first(descriptor) > 0 && bytes[pool.textStart(descriptor)] == '(';
    }

    private boolean isInitializer(int name) {
        return pool.first(name) > 0 && bytes[pool.textStart(name)] == '<';
    }

    private boolean isConstructor(int name) {
        return isInitializer(name) && pool.text(name).equals("<init>");
    }

    /** The name and descriptor of a field, a method or a local variable. */
    void checkMember(int name, int descriptor, boolean method) {
        checkDescriptor(descriptor, method);
        int start = pool.textStart(name);
        int end = pool.entryEnd(name);
        boolean valid = start < end;
        if (method && isInitializer(name)) {
            valid = (isConstructor(name) || pool.text(name).equals("<clinit>"))
                    && bytes[pool.entryEnd(descriptor) - 1] == 'V';
            start = end;
        }
        for (int at = start; at < end; at++) {
            byte c = bytes[at];
            if (c == '.' || c == ';' || c == '[' || c == '/' || (method && (c == '<' || c == '>'))) {
                valid = false;
            }
        }
        if (!valid) {
            throw new ClassFormatException("constant " + name + " is not a valid name");
        }
    }

    private void checkClassName(int name) {
        int start = pool.textStart(name);
        int end = pool.entryEnd(name);
        if (start == end || (bytes[start] == '[' ? skipType(start, end) : skipName(start, end)) != end) {
            throw new ClassFormatException("constant " + name + " is not a valid class name");
        }
    }

    private void checkDescriptor(int index, boolean method) {
        boolean valid = isMethod(index) == method;
        if (valid && !checked[index]) {
            int at = pool.textStart(index);
            int end = pool.entryEnd(index);
            if (method) {
                at++;
                while (at < end && bytes[at] != ')') {
                    at = skipType(at, end);
                }
                at++;
            }
            valid = at < end && ((method && at + 1 == end && bytes[at] == 'V') || skipType(at, end) == end);
            checked[index] = true;
        }
        if (!valid) {
            throw new ClassFormatException("constant " + index + " is not a valid descriptor");
        }
    }

    /** The place after a field type, or one past the end if there is none. */
    private int skipType(int start, int end) {
        int at = start;
        while (at < end && bytes[at] == '[') {
            at++;
        }
        if (at == end || at - start > MAX_DIMENSIONS) {
            return end + 1;
        }
        return switch (bytes[at]) {
            case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z' -> at + 1;
            case 'L' -> {
                int after = skipName(at + 1, end);
                yield after > at + 1 && after < end && bytes[after] == ';' ? after + 1 : end + 1;
            }
            default -> end + 1;
        };
    }

    /** The place of the first byte that cannot be part of a class name. */
    private int skipName(int start, int end) {
        int at = start;
        for (; at < end; at++) {
            byte c = bytes[at];
            if (c == ';' || c == '.' || c == '[' || (c == '/' && (at == start || bytes[at - 1] == '/'))) {
                break;
            }
        }
        return at;
    }
}
