package dev.phin.lower;

import dev.phin.bytecode.Constants;
import dev.phin.bytecode.Opcode;
import dev.phin.ir.CallSite;
import dev.phin.ir.Constant;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Type;
import dev.phin.stack.Immediates;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Spells the instructions that do not jump. */
final class InsnEmitter implements Opcodes {
    private static final String PRIMITIVES = "ZCFDBSIJ";

    private InsnEmitter() {}

    /** How far a type's opcode is from the int one, in the groups that have one for each type. */
    static int variant(Type type) {
        return switch (type.kind()) {
            case INT -> 0;
            case LONG -> 1;
            case FLOAT -> 2;
            case DOUBLE -> 3;
            case NULL, REFERENCE, UNINITIALIZED, UNINITIALIZED_THIS -> 4;
            case VOID -> 5;
        };
    }

    static void push(Constant constant, InsnList code) {
        if (constant == Constant.Null.NULL) {
            code.add(new InsnNode(ACONST_NULL));
        } else if (constant instanceof Constant.Numeric number && Immediates.size(number) > 0) {
            int value = Immediates.whole(number);
            int variant = variant(number.type());
            if (Immediates.hasOwnOpcode(number)) {
                code.add(new InsnNode((variant == 1 ? LCONST_0 : variant == 2 ? FCONST_0 : DCONST_0) + value));
                return;
            }
            code.add(
                    value >= -1 && value <= 5
                            ? new InsnNode(ICONST_0 + value)
                            : new IntInsnNode(value == (byte) value ? BIPUSH : SIPUSH, value));
            if (variant > 0) {
                code.add(new InsnNode(I2L + variant - 1));
            }
        } else {
            code.add(new LdcInsnNode(Constants.lower(constant)));
        }
    }

    static AbstractInsnNode of(Inst inst) {
        int variant = variant(inst.type());
        return switch (inst.op()) {
            case ADD -> new InsnNode(IADD + variant);
            case SUB -> new InsnNode(ISUB + variant);
            case MUL -> new InsnNode(IMUL + variant);
            case DIV -> new InsnNode(IDIV + variant);
            case REM -> new InsnNode(IREM + variant);
            case NEG -> new InsnNode(INEG + variant);
            case SHL -> new InsnNode(ISHL + variant);
            case SHR -> new InsnNode(ISHR + variant);
            case USHR -> new InsnNode(IUSHR + variant);
            case AND -> new InsnNode(IAND + variant);
            case OR -> new InsnNode(IOR + variant);
            case XOR -> new InsnNode(IXOR + variant);
            case CONVERT -> {
                int from = variant(inst.operand(0).type());
                yield new InsnNode(I2L + 3 * from + (variant < from ? variant : variant - 1));
            }
            case TO_BYTE -> new InsnNode(I2B);
            case TO_CHAR -> new InsnNode(I2C);
            case TO_SHORT -> new InsnNode(I2S);
            case CMP -> new InsnNode(LCMP);
            case CMPL -> new InsnNode(inst.operand(0).type().size() == 1 ? FCMPL : DCMPL);
            case CMPG -> new InsnNode(inst.operand(0).type().size() == 1 ? FCMPG : DCMPG);
            case LDC -> new LdcInsnNode(Constants.lower(inst.constant()));
            case NEW -> new TypeInsnNode(NEW, inst.className());
            case NEW_ARRAY -> newArray(inst.className(), inst.operandCount());
            case ARRAY_LENGTH -> new InsnNode(ARRAYLENGTH);
            case ARRAY_LOAD -> new InsnNode(Opcode.ofArrayLoad(inst.element()));
            case ARRAY_STORE -> new InsnNode(Opcode.ofArrayStore(inst.element()));
            case GET_FIELD -> field(GETFIELD, inst.member());
            case PUT_FIELD -> field(PUTFIELD, inst.member());
            case GET_STATIC -> field(GETSTATIC, inst.member());
            case PUT_STATIC -> field(PUTSTATIC, inst.member());
            case INVOKE_VIRTUAL -> call(INVOKEVIRTUAL, inst.member());
            case INVOKE_SPECIAL, INIT -> call(INVOKESPECIAL, inst.member());
            case INVOKE_STATIC -> call(INVOKESTATIC, inst.member());
            case INVOKE_INTERFACE -> call(INVOKEINTERFACE, inst.member());
            case INVOKE_DYNAMIC -> {
                CallSite site = inst.callSite();
                yield new InvokeDynamicInsnNode(
                        site.name(),
                        site.descriptor(),
                        Constants.lower(site.bootstrap()),
                        Constants.lower(site.arguments()));
            }
            case CHECK_CAST -> new TypeInsnNode(CHECKCAST, inst.className());
            case INSTANCE_OF -> new TypeInsnNode(INSTANCEOF, inst.className());
            case MONITOR_ENTER -> new InsnNode(MONITORENTER);
            case MONITOR_EXIT -> new InsnNode(MONITOREXIT);
            case THROW -> new InsnNode(ATHROW);
            case RELEASE, HOLD, CAUGHT, GOTO, IF, SWITCH, RETURN ->
                throw new IllegalArgumentException(inst + " is not a step of its own");
        };
    }

    private static AbstractInsnNode newArray(String descriptor, int dimensions) {
        if (dimensions > 1) {
            return new MultiANewArrayInsnNode(descriptor, dimensions);
        }
        return descriptor.length() == 2
                ? new IntInsnNode(NEWARRAY, T_BOOLEAN + PRIMITIVES.indexOf(descriptor.charAt(1)))
                : new TypeInsnNode(
                        ANEWARRAY, Type.reference(descriptor).element().name());
    }

    private static AbstractInsnNode field(int opcode, Member field) {
        return new FieldInsnNode(opcode, field.owner(), field.name(), field.descriptor());
    }

    private static AbstractInsnNode call(int opcode, Member method) {
        return new MethodInsnNode(opcode, method.owner(), method.name(), method.descriptor(), method.onInterface());
    }
}
