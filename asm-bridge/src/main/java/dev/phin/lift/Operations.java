package dev.phin.lift;

import dev.phin.bytecode.Constants;
import dev.phin.bytecode.Opcode;
import dev.phin.ir.CallSite;
import dev.phin.ir.Constant;
import dev.phin.ir.Descriptors;
import dev.phin.ir.Element;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Lifts the opcodes that take operands from the stack and neither jump nor touch a slot. */
final class Operations implements Opcodes {
    private static final Type[] NUMBERS = {Type.INT, Type.LONG, Type.FLOAT, Type.DOUBLE};
    private static final Op[] ARITHMETIC = {Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.REM};
    private static final Op[] BITWISE = {Op.SHL, Op.SHR, Op.USHR, Op.AND, Op.OR, Op.XOR};

    /** By the operand of {@code newarray}, from 4. */
    private static final String[] PRIMITIVE_ARRAYS = {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};

    private Operations() {}

    /** Pops the operands and returns the instruction, which is in no block yet. */
    static Inst lift(AbstractInsnNode insn, FrameState frame) {
        int opcode = insn.getOpcode();
        if (insn instanceof MethodInsnNode call) {
            return call(call, frame);
        } else if (insn instanceof FieldInsnNode field) {
            return field(field, frame);
        } else if (opcode <= SALOAD) {
            Element element = Opcode.element(opcode);
            Value[] operands = frame.pop(2);
            Type type = element == Element.REFERENCE ? operands[0].type().element() : element.type();
            return new Inst(Op.ARRAY_LOAD, type, element, operands);
        } else if (opcode <= SASTORE) {
            return new Inst(Op.ARRAY_STORE, Type.VOID, Opcode.element(opcode), frame.pop(3));
        } else if (opcode <= DCMPG) {
            return arithmetic(opcode, frame);
        }
        return switch (opcode) {
            case INVOKEDYNAMIC -> {
                CallSite site = Constants.lift((InvokeDynamicInsnNode) insn);
                Value[] arguments = frame.pop(Descriptors.parameterCount(site.descriptor()));
                yield new Inst(Op.INVOKE_DYNAMIC, Descriptors.result(site.descriptor()), site, arguments);
            }
            case NEW -> new Inst(Op.NEW, Type.uninitialized(name(insn)), new Constant.ClassName(name(insn)));
            case NEWARRAY -> newArray(PRIMITIVE_ARRAYS[((IntInsnNode) insn).operand - T_BOOLEAN], frame.pop(1));
            case ANEWARRAY -> newArray("[" + Type.reference(name(insn)).descriptor(), frame.pop(1));
            case MULTIANEWARRAY -> {
                MultiANewArrayInsnNode array = (MultiANewArrayInsnNode) insn;
                yield newArray(array.desc, frame.pop(array.dims));
            }
            case ARRAYLENGTH -> new Inst(Op.ARRAY_LENGTH, Type.INT, null, frame.pop());
            case CHECKCAST ->
                new Inst(Op.CHECK_CAST, Type.reference(name(insn)), new Constant.ClassName(name(insn)), frame.pop());
            case INSTANCEOF -> new Inst(Op.INSTANCE_OF, Type.INT, new Constant.ClassName(name(insn)), frame.pop());
            case MONITORENTER -> new Inst(Op.MONITOR_ENTER, Type.VOID, null, frame.pop());
            case MONITOREXIT -> new Inst(Op.MONITOR_EXIT, Type.VOID, null, frame.pop());
            default -> throw new IllegalArgumentException("unexpected opcode " + opcode);
        };
    }

    /** The literal of an opcode from {@code aconst_null} to {@code sipush}. */
    static Literal literal(AbstractInsnNode insn) {
        int opcode = insn.getOpcode();
        if (opcode == ACONST_NULL) {
            return Literal.ofNull();
        } else if (opcode <= ICONST_5) {
            return Literal.of(opcode - ICONST_0);
        } else if (opcode <= LCONST_1) {
            return Literal.of((long) opcode - LCONST_0);
        } else if (opcode <= FCONST_2) {
            return new Literal(Constant.Numeric.of((float) (opcode - FCONST_0)));
        } else if (opcode <= DCONST_1) {
            return new Literal(Constant.Numeric.of((double) (opcode - DCONST_0)));
        }
        return Literal.of(((IntInsnNode) insn).operand);
    }

    private static Inst arithmetic(int opcode, FrameState frame) {
        if (opcode <= DREM) {
            return new Inst(ARITHMETIC[(opcode - IADD) / 4], NUMBERS[(opcode - IADD) % 4], null, frame.pop(2));
        } else if (opcode <= DNEG) {
            return new Inst(Op.NEG, NUMBERS[opcode - INEG], null, frame.pop());
        } else if (opcode <= LXOR) {
            return new Inst(BITWISE[(opcode - ISHL) / 2], NUMBERS[(opcode - ISHL) % 2], null, frame.pop(2));
        } else if (opcode <= D2F) {
            int from = (opcode - I2L) / 3;
            int other = (opcode - I2L) % 3;
            return new Inst(Op.CONVERT, NUMBERS[other < from ? other : other + 1], null, frame.pop());
        } else if (opcode <= I2S) {
            Op op = opcode == I2B ? Op.TO_BYTE : opcode == I2C ? Op.TO_CHAR : Op.TO_SHORT;
            return new Inst(op, Type.INT, null, frame.pop());
        }
        Op op = opcode == LCMP ? Op.CMP : opcode == FCMPL || opcode == DCMPL ? Op.CMPL : Op.CMPG;
        return new Inst(op, Type.INT, null, frame.pop(2));
    }

    private static Inst field(FieldInsnNode field, FrameState frame) {
        Member member = new Member(field.owner, field.name, field.desc, false);
        return switch (field.getOpcode()) {
            case GETSTATIC -> new Inst(Op.GET_STATIC, Type.of(field.desc), member);
            case PUTSTATIC -> new Inst(Op.PUT_STATIC, Type.VOID, member, frame.pop());
            case GETFIELD -> new Inst(Op.GET_FIELD, Type.of(field.desc), member, frame.pop());
            default -> new Inst(Op.PUT_FIELD, Type.VOID, member, frame.pop(2));
        };
    }

    private static Inst call(MethodInsnNode call, FrameState frame) {
        Member member = new Member(call.owner, call.name, call.desc, call.itf);
        int opcode = call.getOpcode();
        Value[] operands = frame.pop(Descriptors.parameterCount(call.desc) + (opcode == INVOKESTATIC ? 0 : 1));
        if (opcode == INVOKESPECIAL && operands[0].type().isUninitialized()) {
            return new Inst(Op.INIT, Type.reference(operands[0].type().name()), member, operands);
        }
        Op op = switch (opcode) {
            case INVOKEVIRTUAL -> Op.INVOKE_VIRTUAL;
            case INVOKESPECIAL -> Op.INVOKE_SPECIAL;
            case INVOKESTATIC -> Op.INVOKE_STATIC;
            default -> Op.INVOKE_INTERFACE;
        };
        return new Inst(op, Descriptors.result(call.desc), member, operands);
    }

    private static Inst newArray(String descriptor, Value[] lengths) {
        return new Inst(Op.NEW_ARRAY, Type.reference(descriptor), new Constant.ClassName(descriptor), lengths);
    }

    private static String name(AbstractInsnNode insn) {
        return ((TypeInsnNode) insn).desc;
    }
}
