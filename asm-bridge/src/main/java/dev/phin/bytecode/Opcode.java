package dev.phin.bytecode;

import dev.phin.ir.Condition;
import dev.phin.ir.Element;
import org.objectweb.asm.Opcodes;

/** Between the IR's conditions and array elements, and the opcodes that stand for them. */
public final class Opcode implements Opcodes {
    private Opcode() {}

    /** The branch that compares an int with zero. The other kinds of branch come in the same order. */
    public static int ofBranch(Condition condition) {
        return switch (condition) {
            case EQ -> IFEQ;
            case NE -> IFNE;
            case LT -> IFLT;
            case GE -> IFGE;
            case GT -> IFGT;
            case LE -> IFLE;
        };
    }

    public static Condition condition(int branch) {
        return switch (branch) {
            case IFEQ, IF_ICMPEQ, IF_ACMPEQ, IFNULL -> Condition.EQ;
            case IFNE, IF_ICMPNE, IF_ACMPNE, IFNONNULL -> Condition.NE;
            case IFLT, IF_ICMPLT -> Condition.LT;
            case IFGE, IF_ICMPGE -> Condition.GE;
            case IFGT, IF_ICMPGT -> Condition.GT;
            case IFLE, IF_ICMPLE -> Condition.LE;
            default -> throw new IllegalArgumentException(branch + " is no conditional branch");
        };
    }

    public static int ofArrayLoad(Element element) {
        return switch (element) {
            case INT -> IALOAD;
            case LONG -> LALOAD;
            case FLOAT -> FALOAD;
            case DOUBLE -> DALOAD;
            case REFERENCE -> AALOAD;
            case BYTE -> BALOAD;
            case CHAR -> CALOAD;
            case SHORT -> SALOAD;
        };
    }

    public static int ofArrayStore(Element element) {
        return ofArrayLoad(element) - IALOAD + IASTORE;
    }

    public static Element element(int access) {
        return switch (access) {
            case IALOAD, IASTORE -> Element.INT;
            case LALOAD, LASTORE -> Element.LONG;
            case FALOAD, FASTORE -> Element.FLOAT;
            case DALOAD, DASTORE -> Element.DOUBLE;
            case AALOAD, AASTORE -> Element.REFERENCE;
            case BALOAD, BASTORE -> Element.BYTE;
            case CALOAD, CASTORE -> Element.CHAR;
            case SALOAD, SASTORE -> Element.SHORT;
            default -> throw new IllegalArgumentException(access + " is no array access");
        };
    }
}
