package dev.phin.analysis;

import dev.phin.ir.CallSite;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Descriptors;
import dev.phin.ir.Element;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Payload;
import dev.phin.ir.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The payload, operands and result that each op takes. Types are compared by kind; classes are the JVM's job. */
final class OpTypeRules {
    private OpTypeRules() {}

    /** May a value of one type stand where the other is declared? */
    static boolean fits(Type actual, Type wanted) {
        return actual.kind() == wanted.kind() || (actual.kind() == Type.Kind.NULL && wanted.isReference());
    }

    static boolean hasRightPayload(Inst inst) {
        Payload payload = inst.payload();
        return switch (inst.op()) {
            case ADD, SUB, MUL, DIV, REM, NEG, SHL, SHR, USHR, AND, OR, XOR -> payload == null;
            case CONVERT, TO_BYTE, TO_CHAR, TO_SHORT, CMP, CMPL, CMPG, ARRAY_LENGTH -> payload == null;
            case MONITOR_ENTER, MONITOR_EXIT, HOLD, CAUGHT, GOTO, RETURN, THROW -> payload == null;
            case RELEASE -> payload == null || payload == Constant.Null.NULL;
            case LDC -> payload instanceof Constant && !(payload instanceof Constant.Null);
            case NEW -> payload instanceof Constant.ClassName it && !it.name().startsWith("[");
            case NEW_ARRAY ->
                payload instanceof Constant.ClassName it && it.name().startsWith("[");
            case CHECK_CAST, INSTANCE_OF -> payload instanceof Constant.ClassName;
            case ARRAY_LOAD, ARRAY_STORE -> payload instanceof Element;
            case GET_FIELD, PUT_FIELD, GET_STATIC, PUT_STATIC ->
                payload instanceof Member it && !it.descriptor().startsWith("(");
            case INIT, INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_STATIC, INVOKE_INTERFACE ->
                payload instanceof Member it
                        && it.descriptor().startsWith("(")
                        && it.name().equals("<init>") == (inst.op() == Op.INIT);
            case INVOKE_DYNAMIC -> payload instanceof CallSite;
            case IF -> payload instanceof Condition;
            case SWITCH -> payload instanceof Cases;
        };
    }

    /** What is wrong with the operands or the result of an instruction that has the right payload; null if nothing. */
    static @Nullable String problem(Inst inst) {
        Type type = inst.type();
        Type first = inst.operandCount() == 0 ? Type.VOID : inst.operand(0).type();
        Type number = first.isPrimitive() ? first : Type.INT;
        Type integer = first.equals(Type.LONG) ? first : Type.INT;
        Type real = first.equals(Type.DOUBLE) ? first : Type.FLOAT;
        Type anyObject = first.isUninitialized() ? first : Type.OBJECT;
        return switch (inst.op()) {
            case ADD, SUB, MUL, DIV, REM -> match(inst, number, number, number);
            case NEG -> match(inst, number, number);
            case SHL, SHR, USHR -> match(inst, integer, integer, Type.INT);
            case AND, OR, XOR -> match(inst, integer, integer, integer);
            case CONVERT ->
                type.isPrimitive() && !type.equals(first)
                        ? match(inst, type, number)
                        : "it must convert to another numeric type";
            case TO_BYTE, TO_CHAR, TO_SHORT -> match(inst, Type.INT, Type.INT);
            case CMP -> match(inst, Type.INT, Type.LONG, Type.LONG);
            case CMPL, CMPG -> match(inst, Type.INT, real, real);
            case LDC -> match(inst, inst.constant().type());
            case NEW -> match(inst, Type.uninitialized(inst.className()));
            case INIT ->
                first.isUninitialized()
                        ? call(inst, Type.OBJECT, first, inst.member().descriptor())
                        : "operand 1 must be an uninitialized object";
            case NEW_ARRAY -> newArray(inst);
            case ARRAY_LENGTH -> match(inst, Type.INT, Type.OBJECT);
            case ARRAY_LOAD -> match(inst, inst.element().type(), Type.OBJECT, Type.INT);
            case ARRAY_STORE ->
                match(inst, Type.VOID, Type.OBJECT, Type.INT, inst.element().type());
            case GET_FIELD -> match(inst, field(inst), Type.OBJECT);
            case PUT_FIELD ->
                match(inst, Type.VOID, first.kind() == Type.Kind.UNINITIALIZED_THIS ? first : Type.OBJECT, field(inst));
            case GET_STATIC -> match(inst, field(inst));
            case PUT_STATIC -> match(inst, Type.VOID, field(inst));
            case INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_INTERFACE ->
                call(inst, null, Type.OBJECT, inst.member().descriptor());
            case INVOKE_STATIC -> call(inst, null, null, inst.member().descriptor());
            case INVOKE_DYNAMIC -> call(inst, null, null, inst.callSite().descriptor());
            case CHECK_CAST -> match(inst, Type.OBJECT, Type.OBJECT);
            case INSTANCE_OF -> match(inst, Type.INT, Type.OBJECT);
            case MONITOR_ENTER, MONITOR_EXIT -> match(inst, Type.VOID, anyObject);
            case RELEASE ->
                match(inst, Type.VOID, inst.operandCount() == 1 && inst.releasesSlot() ? Type.INT : anyObject);
            case HOLD ->
                match(
                        inst,
                        Type.VOID,
                        Collections.nCopies(inst.operandCount(), Type.OBJECT).toArray(new Type[0]));
            case CAUGHT -> match(inst, Type.THROWABLE);
            case GOTO -> match(inst, Type.VOID);
            case IF -> comparison(inst, first, anyObject);
            case SWITCH -> match(inst, Type.VOID, Type.INT);
            case RETURN -> {
                Type result = Descriptors.result(inst.block().function().descriptor());
                yield result.isVoid() ? match(inst, Type.VOID) : match(inst, Type.VOID, result);
            }
            case THROW -> match(inst, Type.VOID, Type.THROWABLE);
        };
    }

    private static Type field(Inst inst) {
        return Type.of(inst.member().descriptor());
    }

    private static @Nullable String comparison(Inst inst, Type first, Type anyObject) {
        if (first.isPrimitive() || inst.operandCount() != 2) {
            return match(inst, Type.VOID, Type.INT, Type.INT);
        }
        if (inst.condition() != Condition.EQ && inst.condition() != Condition.NE) {
            return "references can only be tested with eq and ne";
        }
        Type second = inst.operand(1).type();
        return match(inst, Type.VOID, anyObject, second.isUninitialized() ? second : Type.OBJECT);
    }

    private static @Nullable String newArray(Inst inst) {
        int count = inst.operandCount();
        if (count == 0 || !inst.className().startsWith("[".repeat(count))) {
            return "it needs from one length up to one for each dimension";
        }
        Type[] lengths = new Type[count];
        Arrays.fill(lengths, Type.INT);
        return match(inst, Type.OBJECT, lengths);
    }

    private static @Nullable String call(Inst inst, @Nullable Type result, @Nullable Type receiver, String descriptor) {
        List<Type> operands = Descriptors.parameters(descriptor);
        if (receiver != null) {
            operands.add(0, receiver);
        }
        return match(inst, result == null ? Descriptors.result(descriptor) : result, operands.toArray(new Type[0]));
    }

    private static @Nullable String match(Inst inst, Type result, Type... operands) {
        if (inst.operandCount() != operands.length) {
            return "it needs " + operands.length + " operands, but has " + inst.operandCount();
        }
        for (int i = 0; i < operands.length; i++) {
            Type actual = inst.operand(i).type();
            if (!fits(actual, operands[i])) {
                return "operand " + (i + 1) + " must be " + describe(operands[i]) + ", but is " + actual;
            }
        }
        return fits(inst.type(), result) ? null : "its result must be " + describe(result) + ", but is " + inst.type();
    }

    static String describe(Type type) {
        return type.kind() == Type.Kind.REFERENCE ? "an initialized reference" : type.toString();
    }
}
