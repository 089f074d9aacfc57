package dev.phin.classfile;

import dev.phin.classfile.Body.Kind;
import dev.phin.classfile.Body.Table;
import java.util.BitSet;
import org.objectweb.asm.Opcodes;

/** Moves a method's code, and all that points into it, when {@code ldc} and {@code ldc_w} change places. */
final class Relocation {
    private final Body body;
    private final BitSet narrow;
    /** The new place of each old offset, and of the end. */
    private final int[] moved;

    /** Each load becomes {@code ldc} if its constant is in {@code narrow}, and {@code ldc_w} if not. */
    Relocation(Body body, BitSet narrow) {
        this.body = body;
        this.narrow = narrow;
        moved = new int[body.length + 1];
        int next = 0;
        for (int offset = 0; offset < body.length; ) {
            int opcode = body.bytes[body.codeStart + offset] & 0xFF;
            int size = Instructions.length(body.bytes, body.codeStart, offset);
            int newSize = size;
            if (opcode == Opcodes.LDC || opcode == Instructions.LDC_W) {
                newSize = narrow.get(Instructions.loaded(body.bytes, body.codeStart + offset)) ? 2 : 3;
            } else if (Instructions.isSwitch(opcode)) {
                newSize += (Instructions.aligned(next) - next) - (Instructions.aligned(offset) - offset);
            }
            for (int i = 0; i < size; i++) {
                moved[offset + i] = next + Math.min(i, newSize - 1);
            }
            offset += size;
            next += newSize;
        }
        moved[body.length] = next;
    }

    static boolean isNeeded(Body body, BitSet narrow) {
        for (int i = 0; i < body.loads.size; i++) {
            int at = body.loads.values[i];
            if ((body.bytes[at] == Opcodes.LDC) != narrow.get(Instructions.loaded(body.bytes, at))) {
                return true;
            }
        }
        return false;
    }

    int length() {
        return moved[body.length];
    }

    /** Does the code still fit its attribute, and each jump its two bytes? */
    boolean fits() {
        if (length() <= Short.MAX_VALUE) {
            return true;
        }
        for (int offset = 0; offset < body.length; offset += Instructions.length(body.bytes, body.codeStart, offset)) {
            int at = body.codeStart + offset;
            if (Instructions.isShortJump(body.bytes[at] & 0xFF)) {
                int distance = distance(offset, (short) Bytes.u2(body.bytes, at + 1));
                if (distance != (short) distance) {
                    return false;
                }
            }
        }
        return length() <= Body.MAX_LENGTH;
    }

    private int distance(int offset, int old) {
        return moved[offset + old] - moved[offset];
    }

    /** Writes the instructions from {@code copy}, which is the body's file with the new pool indexes. */
    void writeCode(byte[] copy, int[] indexes, Bytes out) {
        int outStart = out.size;
        for (int offset = 0; offset < body.length; ) {
            int at = body.codeStart + offset;
            int opcode = copy[at] & 0xFF;
            int size = Instructions.length(copy, body.codeStart, offset);
            if (opcode == Opcodes.LDC || opcode == Instructions.LDC_W) {
                int old = Instructions.loaded(body.bytes, at);
                if (narrow.get(old)) {
                    out.put2(Opcodes.LDC << 8 | indexes[old]);
                } else {
                    out.put1(Instructions.LDC_W);
                    out.put2(indexes[old]);
                }
            } else if (Instructions.isShortJump(opcode)) {
                out.put1(opcode);
                out.put2(distance(offset, (short) Bytes.u2(copy, at + 1)));
            } else if (opcode == Instructions.GOTO_W || opcode == Instructions.JSR_W) {
                out.put1(opcode);
                out.put4(distance(offset, Bytes.s4(copy, at + 1)));
            } else if (Instructions.isSwitch(opcode)) {
                out.put1(opcode);
                while ((out.size - outStart) % 4 != 0) {
                    out.put1(0);
                }
                int table = body.codeStart + Instructions.aligned(offset);
                for (int word = 0; table + 4 * word < at + size; word++) {
                    int value = Bytes.s4(copy, table + 4 * word);
                    out.put4(Instructions.isSwitchTarget(opcode, word) ? distance(offset, value) : value);
                }
            } else {
                out.put(copy, at, at + size);
            }
            offset += size;
        }
    }

    /** Corrects, in place, the offsets whose width is fixed: all but those of the frames themselves. */
    void moveOffsets(byte[] copy) {
        int handlers = body.codeStart + body.length;
        for (int i = 0, at = handlers + 2; i < Bytes.u2(copy, handlers); i++, at += 8) {
            moveOffset(copy, at);
            moveOffset(copy, at + 2);
            moveOffset(copy, at + 4);
        }
        for (Table table : body.tables) {
            if (table.kind() == Kind.LINES) {
                for (int at = table.start() + 8; at < table.end(); at += 4) {
                    moveOffset(copy, at);
                }
            } else if (table.kind() == Kind.VARIABLES || table.kind() == Kind.VARIABLE_TYPES) {
                for (int at = table.start() + 8; at < table.end(); at += 10) {
                    moveRange(copy, at);
                }
            }
        }
        for (int i = 0; i < body.offsets.size; i++) {
            moveOffset(copy, body.offsets.values[i]);
        }
        for (int i = 0; i < body.ranges.size; i++) {
            moveRange(copy, body.ranges.values[i]);
        }
    }

    /** Some compilers wrote annotations that point past the code. Those stay as they are. */
    private void moveOffset(byte[] copy, int at) {
        int offset = Bytes.u2(copy, at);
        if (offset <= body.length) {
            Bytes.set2(copy, at, moved[offset]);
        }
    }

    private void moveRange(byte[] copy, int at) {
        int start = Bytes.u2(copy, at);
        int length = Bytes.u2(copy, at + 2);
        if (start + length <= body.length) {
            Bytes.set2(copy, at, moved[start]);
            Bytes.set2(copy, at + 2, distance(start, length));
        }
    }

    void writeFrames(byte[] copy, Table table, Bytes out) {
        int lengthAt = out.size + 2;
        out.put(copy, table.start(), table.start() + 8);
        int offset = -1;
        int previous = -1;
        for (int i = 0; i < body.frames.size; i++) {
            int at = body.frames.values[i];
            int type = copy[at] & 0xFF;
            boolean compact = type < Body.RESERVED;
            offset += 1 + (compact ? type % Body.SAME_WITH_ITEM : Bytes.u2(copy, at + 1));
            if (compact) {
                type = type < Body.SAME_WITH_ITEM ? Body.SAME_EXTENDED : Body.SAME_WITH_ITEM_EXTENDED;
            }
            int delta = moved[offset] - previous - 1;
            previous = moved[offset];
            if (delta < Body.SAME_WITH_ITEM && type == Body.SAME_EXTENDED) {
                out.put1(delta);
            } else if (delta < Body.SAME_WITH_ITEM && type == Body.SAME_WITH_ITEM_EXTENDED) {
                out.put1(Body.SAME_WITH_ITEM + delta);
            } else {
                out.put1(type);
                out.put2(delta);
            }
            out.put(copy, at + (compact ? 1 : 3), i + 1 < body.frames.size ? body.frames.values[i + 1] : table.end());
        }
        out.closeLength(lengthAt);
    }
}
