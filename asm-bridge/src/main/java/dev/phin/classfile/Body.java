package dev.phin.classfile;

import static dev.phin.classfile.ClassFormatException.require;
import static dev.phin.classfile.Cursor.CLASS;
import static dev.phin.classfile.Cursor.TEXT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** One {@code Code} attribute, checked for all that ASM's reader would overlook or repair. */
final class Body {
    static final int MAX_LENGTH = 0xFFFF;

    /** Compilers write at most six. */
    private static final int MAX_TABLES = 1000;

    /** The frame types of JVMS 4.7.4. */
    static final int SAME_WITH_ITEM = 64;

    static final int RESERVED = 128;
    static final int SAME_WITH_ITEM_EXTENDED = 247;
    static final int SAME_EXTENDED = 251;
    private static final int FULL = 255;
    private static final int ITEM_OBJECT = 7;
    private static final int ITEM_UNINITIALIZED = 8;

    /** The attributes inside the code, in the order that deflates best. */
    enum Kind {
        FRAMES,
        VARIABLES,
        VARIABLE_TYPES,
        LINES,
        OTHER
    }

    /** An attribute, from its name to its end. */
    record Table(Kind kind, int start, int end) {}

    final byte[] bytes;
    /** The place of the attribute's name. */
    final int start;

    final int end;
    final int codeStart;
    final int length;
    /** The place after the count of the tables. */
    final int tablesStart;
    /** In the order of their kinds. */
    final List<Table> tables = new ArrayList<>(4);
    /** The places of the {@code ldc} and {@code ldc_w} instructions. */
    final Ints loads = new Ints(0);
    /** The places of the frames. */
    final Ints frames = new Ints(0);
    /** The places of the code offsets in frames and annotations, and of the annotations' starts with a length. */
    final Ints offsets = new Ints(0);

    final Ints ranges = new Ints(0);

    /** How many types its frames hold once they are expanded, at most. */
    long frameTypes;

    boolean usesBootstrap;
    /** Why the method cannot be rewritten. */
    @Nullable
    String obstacle;

    /** Has it the frames that Java ME wants in an old class? ASM writes those too, but they are not renumbered here. */
    boolean isPreverified;

    /** Reads from after the attribute's length. */
    Body(Cursor in, int end) {
        this.end = end;
        bytes = in.bytes;
        start = in.at - 6;
        in.at += 2;
        int maxLocals = in.u2();
        int codeEnd = in.endOfLength();
        codeStart = in.at;
        length = codeEnd - codeStart;
        require(length > 0 && length <= MAX_LENGTH, "a method's code is empty or too long");
        boolean[] boundaries = scanInstructions(in);
        for (int count = in.u2(); count > 0; count--) {
            int from = in.u2();
            int to = in.u2();
            int handler = in.u2();
            require(from < to && to <= length && handler < length, "an exception entry is outside the code");
            require(
                    boundaries[from] && boundaries[to] && boundaries[handler],
                    "an exception entry splits an instruction");
            in.reference(CLASS | Pool.NOTHING);
        }
        tablesStart = in.at + 2;
        int tableCount = in.u2();
        require(tableCount <= MAX_TABLES, "a method's code has too many attributes");
        for (int i = 0; i < tableCount; i++) {
            scanTable(in, boundaries, maxLocals);
        }
        checkVariables(in.version);
    }

    private boolean[] scanInstructions(Cursor in) {
        boolean[] boundaries = new boolean[length + 1];
        Ints targets = new Ints(length / 8);
        for (int offset = 0; offset < length; ) {
            boundaries[offset] = true;
            int size = Instructions.length(bytes, codeStart, offset);
            require(offset + size <= length, "the last instruction is cut short");
            if (size > 1) {
                scanOperands(in, offset, size, targets);
            }
            offset += size;
        }
        for (int i = 0; i < targets.size; i++) {
            int target = targets.values[i];
            require(target >= 0 && target < length && boundaries[target], "a jump does not lead to an instruction");
        }
        boundaries[length] = true;
        in.at = codeStart + length;
        return boundaries;
    }

    private void scanOperands(Cursor in, int offset, int size, Ints targets) {
        in.at = codeStart + offset;
        int opcode = in.u1();
        switch (opcode) {
            case Opcodes.LDC, Instructions.LDC_W -> {
                int index = Instructions.loaded(bytes, in.at - 1);
                in.pool.expect(index, Pool.NARROW_CONSTANTS);
                noteConstant(in.pool, index, false);
                loads.add(in.at - 1);
            }
            case Instructions.LDC2_W -> noteConstant(in.pool, in.reference(Pool.WIDE_CONSTANTS), true);
            case Opcodes.GETSTATIC, Opcodes.PUTSTATIC, Opcodes.GETFIELD, Opcodes.PUTFIELD ->
                in.reference(1 << Pool.FIELD);
            case Opcodes.INVOKEVIRTUAL -> in.reference(1 << Pool.METHOD);
            case Opcodes.INVOKESPECIAL, Opcodes.INVOKESTATIC ->
                in.reference(1 << Pool.METHOD | 1 << Pool.INTERFACE_METHOD);
            case Opcodes.INVOKEINTERFACE -> {
                int descriptor = in.pool.last(in.pool.last(in.reference(1 << Pool.INTERFACE_METHOD)));
                require(
                        in.u2() == (argumentSlots(in.pool, descriptor) + 1) << 8,
                        "an invokeinterface has a wrong count");
            }
            case Opcodes.INVOKEDYNAMIC -> {
                in.reference(1 << Pool.CALL_SITE);
                require(in.u2() == 0, "an invokedynamic does not end in zeros");
                usesBootstrap = true;
            }
            case Opcodes.NEW, Opcodes.ANEWARRAY, Opcodes.CHECKCAST, Opcodes.INSTANCEOF, Opcodes.MULTIANEWARRAY ->
                in.reference(CLASS);
            case Instructions.GOTO_W, Instructions.JSR_W -> targets.add(offset + Bytes.s4(bytes, in.at));
            case Opcodes.TABLESWITCH, Opcodes.LOOKUPSWITCH -> {
                int table = codeStart + Instructions.aligned(offset);
                while (in.at < table) {
                    require(in.u1() == 0 || in.version >= Opcodes.V1_7, "a switch is not padded with zeros");
                }
                for (int word = 0; table + 4 * word < codeStart + offset + size; word++) {
                    if (Instructions.isSwitchTarget(opcode, word)) {
                        targets.add(offset + Bytes.s4(bytes, table + 4 * word));
                    }
                }
            }
            default -> {
                if (Instructions.isShortJump(opcode)) {
                    targets.add(offset + (short) in.u2());
                }
            }
        }
    }

    private void noteConstant(Pool pool, int index, boolean twoSlots) {
        require(pool.takesTwoSlots(index) == twoSlots, "a constant is loaded by the wrong instruction");
        usesBootstrap |= pool.tags[index] == Pool.DYNAMIC;
    }

    static int argumentSlots(Pool pool, int descriptor) {
        byte[] text = pool.bytes;
        int slots = 0;
        for (int at = pool.textStart(descriptor) + 1; text[at] != ')'; at++) {
            slots += text[at] == 'J' || text[at] == 'D' ? 2 : 1;
            while (text[at] == '[') {
                at++;
            }
            if (text[at] == 'L') {
                while (text[at] != ';') {
                    at++;
                }
            }
        }
        return slots;
    }

    private void scanTable(Cursor in, boolean[] boundaries, int maxLocals) {
        int tableStart = in.at;
        String name = in.attributeName();
        int tableEnd = in.endOfLength();
        Kind kind = Kind.OTHER;
        switch (name) {
            case "LineNumberTable" -> {
                kind = Kind.LINES;
                for (int count = in.u2(); count > 0; count--) {
                    int offset = in.u2();
                    require(offset < length, "a line entry is outside the code");
                    keepUnless(boundaries[offset]);
                    in.at += 2;
                }
            }
            case "LocalVariableTable", "LocalVariableTypeTable" -> {
                kind = name.equals("LocalVariableTable") ? Kind.VARIABLES : Kind.VARIABLE_TYPES;
                for (int count = in.u2(); count > 0; count--) {
                    scanVariable(in, kind, boundaries, maxLocals);
                }
            }
            case "StackMapTable" -> {
                kind = Kind.FRAMES;
                require(count(kind) == 0, "a method has two StackMapTable attributes");
                scanFrames(in, boundaries, maxLocals);
            }
            case "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations" ->
                Annotations.scanTyped(
                        in,
                        tableEnd,
                        new Annotations.Targets(
                                boundaries, Bytes.u2(bytes, codeStart + length), maxLocals, offsets, ranges));
            default -> {
                if (name.equals("StackMap") && in.version < Opcodes.V1_6) {
                    isPreverified = true;
                } else {
                    obstacle = "its code has the unknown attribute " + name;
                }
                in.opaque = true;
                in.at = tableEnd;
            }
        }
        if ((kind == Kind.VARIABLES || kind == Kind.VARIABLE_TYPES) && count(kind) > 0) {
            obstacle = "its code has more than one " + name; // ASM reads only the last table of variables
        }
        in.expectEnd(tableEnd, name);
        int place = tables.size();
        while (place > 0 && tables.get(place - 1).kind().compareTo(kind) > 0) {
            place--;
        }
        tables.add(place, new Table(kind, tableStart, tableEnd));
    }

    private int count(Kind kind) {
        int count = 0;
        for (Table table : tables) {
            count += table.kind() == kind ? 1 : 0;
        }
        return count;
    }

    /** ASM loses a debug entry that lies inside an instruction. */
    private void keepUnless(boolean atInstruction) {
        if (!atInstruction) {
            obstacle = "a debug entry lies inside an instruction";
        }
    }

    private void scanVariable(Cursor in, Kind kind, boolean[] boundaries, int maxLocals) {
        int from = in.u2();
        int to = from + in.u2();
        int name = in.reference(TEXT);
        int type = in.reference(TEXT);
        int lastSlot = in.u2();
        require(from < length && to <= length, "a variable is outside the code");
        if (kind == Kind.VARIABLES) {
            in.check.checkMember(name, type, false);
            byte first = bytes[in.pool.textStart(type)];
            lastSlot += first == 'J' || first == 'D' ? 1 : 0;
            require(
                    in.version < Opcodes.V1_7 || (boundaries[from] && boundaries[to]),
                    "a variable splits an instruction");
        }
        require(lastSlot < maxLocals, "a variable is beyond max_locals");
        keepUnless(boundaries[from] && boundaries[to]);
    }

    /** From version 49 no variable may be listed twice, and each generic type needs its variable. */
    private void checkVariables(int version) {
        long[] variables = variableKeys(Kind.VARIABLES);
        if (version < Opcodes.V1_5 || variables.length == 0) {
            return;
        }
        for (int i = 1; i < variables.length; i++) {
            require(variables[i - 1] != variables[i], "a variable is listed twice");
        }
        long[] types = variableKeys(Kind.VARIABLE_TYPES);
        for (int i = 0; i < types.length; i++) {
            require(i == 0 || types[i - 1] != types[i], "a variable's generic type is listed twice");
            require(Arrays.binarySearch(variables, types[i]) >= 0, "a generic type has no variable");
        }
    }

    private long[] variableKeys(Kind kind) {
        long[] keys = {};
        for (Table table : tables) {
            if (table.kind() == kind) {
                int next = keys.length;
                keys = Arrays.copyOf(keys, next + Bytes.u2(bytes, table.start() + 6));
                for (int at = table.start() + 8; at < table.end(); at += 10) {
                    keys[next++] = (long) Bytes.s4(bytes, at) << 32
                            | (long) Bytes.u2(bytes, at + 4) << 16
                            | Bytes.u2(bytes, at + 8);
                }
            }
        }
        if (keys.length > 1) {
            Arrays.sort(keys);
        }
        return keys;
    }

    private void scanFrames(Cursor in, boolean[] boundaries, int maxLocals) {
        int offset = -1;
        int locals = Math.min(maxLocals, Image.MAX_PARAMETER_SLOTS);
        for (int count = in.u2(); count > 0; count--) {
            frames.add(in.at);
            int type = in.u1();
            require(type < RESERVED || type >= SAME_WITH_ITEM_EXTENDED, "a frame is of no known type");
            offset += 1 + (type < RESERVED ? type % SAME_WITH_ITEM : in.u2());
            require(offset < length && boundaries[offset], "a frame is not at an instruction");
            if (type == FULL) {
                locals = in.u2();
                scanTypes(in, locals);
                scanTypes(in, in.u2());
            } else if (type > SAME_EXTENDED) {
                locals += type - SAME_EXTENDED;
                scanTypes(in, type - SAME_EXTENDED);
            } else if (type > SAME_WITH_ITEM_EXTENDED) {
                locals -= SAME_EXTENDED - type;
            } else if (type >= SAME_WITH_ITEM && type <= SAME_WITH_ITEM_EXTENDED) {
                scanTypes(in, 1);
            }
            frameTypes += Math.max(locals, 0);
        }
    }

    private void scanTypes(Cursor in, int count) {
        for (int i = 0; i < count; i++) {
            int item = in.u1();
            require(item <= ITEM_UNINITIALIZED, "a frame holds a type of no known kind");
            if (item == ITEM_OBJECT) {
                in.reference(CLASS);
            } else if (item == ITEM_UNINITIALIZED) {
                offsets.add(in.at);
                require(in.u2() < length, "an uninitialized object in a frame is outside the code");
            }
        }
    }
}
