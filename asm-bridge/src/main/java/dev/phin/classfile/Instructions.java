package dev.phin.classfile;

import org.objectweb.asm.Opcodes;

/** The encoding of instructions, including the forms that ASM hides. */
final class Instructions {
    static final int LDC_W = 19;
    static final int LDC2_W = 20;
    static final int WIDE = 196;
    static final int GOTO_W = 200;
    static final int JSR_W = 201;

    /** By opcode, twenty to a group; 0 where it varies. */
    private static final byte[] LENGTHS = digits("11111111111111112323" + "32222211111111111111"
            + "11111111111111222221" + "11111111111111111111" + "11111111111111111111" + "11111111111111111111"
            + "11111111111131111111" + "11111111111113333333" + "33333333320011111133" + "33333553231133110433"
            + "55");

    private Instructions() {}

    private static byte[] digits(String text) {
        byte[] values = new byte[text.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) (text.charAt(i) - '0');
        }
        return values;
    }

    /** The length of the instruction at this offset of the code that begins at {@code start}. */
    static int length(byte[] bytes, int start, int offset) {
        int opcode = bytes[start + offset] & 0xFF;
        ClassFormatException.require(opcode <= JSR_W, "the code has an unknown opcode");
        if (LENGTHS[opcode] != 0) {
            return LENGTHS[opcode];
        }
        if (opcode == WIDE) {
            int widened = bytes[start + offset + 1] & 0xFF;
            ClassFormatException.require(
                    (widened >= Opcodes.ILOAD && widened <= Opcodes.ALOAD)
                            || (widened >= Opcodes.ISTORE && widened <= Opcodes.ASTORE)
                            || widened == Opcodes.IINC
                            || widened == Opcodes.RET,
                    "the code widens an instruction that has no wide form");
            return widened == Opcodes.IINC ? 6 : 4;
        }
        int table = start + aligned(offset);
        long entries = opcode == Opcodes.TABLESWITCH
                ? (long) Bytes.s4(bytes, table + 8) - Bytes.s4(bytes, table + 4) + 1
                : Bytes.s4(bytes, table + 4);
        ClassFormatException.require(entries >= 0 && entries < 0x4000, "a switch has a wrong number of cases");
        return aligned(offset)
                - offset
                + (opcode == Opcodes.TABLESWITCH ? 12 + 4 * (int) entries : 8 + 8 * (int) entries);
    }

    /** Where the operands of a switch at this offset begin. */
    static int aligned(int offset) {
        return (offset + 4) & ~3;
    }

    static boolean isSwitch(int opcode) {
        return opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH;
    }

    /** Is the operand word with this number a jump? The first is the default, and the next two never are. */
    static boolean isSwitchTarget(int opcode, int word) {
        return word == 0 || (word >= 3 && (opcode == Opcodes.TABLESWITCH || word % 2 == 1));
    }

    static boolean isShortJump(int opcode) {
        return (opcode >= Opcodes.IFEQ && opcode <= Opcodes.JSR)
                || opcode == Opcodes.IFNULL
                || opcode == Opcodes.IFNONNULL;
    }

    /** The index that an {@code ldc} or {@code ldc_w} at this place loads. */
    static int loaded(byte[] bytes, int at) {
        return bytes[at] == Opcodes.LDC ? bytes[at + 1] & 0xFF : Bytes.u2(bytes, at + 1);
    }
}
