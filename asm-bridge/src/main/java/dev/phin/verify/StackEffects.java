package dev.phin.verify;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.phin.verify.Types.Signature;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** What the instructions whose types never vary take from the stack and leave on it. */
final class StackEffects {
    private static final @Nullable Signature[] FIXED = new Signature[256];

    static {
        define(Opcodes.NOP, "()V");
        define(ACONST_NULL + 1, "()I ()I ()I ()I ()I ()I ()I ()J ()J ()F ()F ()F ()D ()D ()I ()I");
        define(Opcodes.IALOAD, "([II)I ([JI)J ([FI)F ([DI)D");
        define(Opcodes.CALOAD, "([CI)I ([SI)I");
        define(Opcodes.IASTORE, "([III)V ([JIJ)V ([FIF)V ([DID)V");
        define(Opcodes.CASTORE, "([CII)V ([SII)V");
        for (int opcode = Opcodes.IADD; opcode < Opcodes.INEG; opcode += 4) {
            define(opcode, "(II)I (JJ)J (FF)F (DD)D");
        }
        define(Opcodes.INEG, "(I)I (J)J (F)F (D)D (II)I (JI)J (II)I (JI)J (II)I (JI)J");
        define(Opcodes.IAND, "(II)I (JJ)J (II)I (JJ)J (II)I (JJ)J ()V");
        define(Opcodes.I2L, "(I)J (I)F (I)D (J)I (J)F (J)D (F)I (F)J (F)D (D)I (D)J (D)F (I)I (I)I (I)I");
        define(Opcodes.LCMP, "(JJ)I (FF)I (FF)I (DD)I (DD)I");
        define(Opcodes.IFEQ, "(I)V (I)V (I)V (I)V (I)V (I)V (II)V (II)V (II)V (II)V (II)V (II)V");
        define(Opcodes.GOTO, "()V");
        define(Opcodes.TABLESWITCH, "(I)V (I)V");
        define(Opcodes.ATHROW, "(Ljava/lang/Throwable;)V");
        define(Opcodes.INSTANCEOF, "(Ljava/lang/Object;)I");
    }

    private StackEffects() {}

    /** Gives consecutive opcodes their effects, written as method descriptors. */
    private static void define(int first, String effects) {
        int opcode = first;
        for (String effect : effects.split(" ", -1)) {
            FIXED[opcode++] = new Signature(effect);
        }
    }

    static @Nullable Signature fixed(int opcode) {
        return FIXED[opcode];
    }

    static boolean isShuffle(int opcode) {
        return opcode >= POP && opcode <= SWAP;
    }

    static boolean isPop(int opcode) {
        return opcode <= POP2;
    }

    static boolean isSwap(int opcode) {
        return opcode == SWAP;
    }

    /** How many slots a shuffle drops, copies or moves. */
    static int moved(int opcode) {
        return opcode == POP2 || (opcode >= Opcodes.DUP2 && opcode < SWAP) ? 2 : 1;
    }

    /** How many slots it puts them under. */
    static int under(int opcode) {
        return isPop(opcode) ? 0 : isSwap(opcode) ? 1 : (opcode - DUP) % 3;
    }
}
