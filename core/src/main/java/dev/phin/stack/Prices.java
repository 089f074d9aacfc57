package dev.phin.stack;

import dev.phin.ir.Constant;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import java.util.function.ToIntFunction;

/** Bytes of code, for passes that weigh a change and for lowering. {@code StackCode.sizeOf} has the last word. */
public final class Prices {
    public static final int JUMP = 3;
    /** A load or store in one of the first four slots; later ones cost one more. */
    public static final int LOCAL = 1;

    public static final int EXCEPTION_ENTRY = 8;

    /** HotSpot compiles no method with more bytes of code. */
    public static final int LARGEST_COMPILED = 8000;
    /** A new method's header and attributes, without its name, descriptor and code. */
    public static final int METHOD = 42;

    private static final int TABLE_HEAD = 13;
    private static final int LOOKUP_HEAD = 9;

    private Prices() {}

    /** The instruction alone, without pushing its operands or storing its result. A switch's padding is left out. */
    public static int of(Inst inst) {
        return switch (inst.op()) {
            case ADD, SUB, MUL, DIV, REM, NEG, SHL, SHR, USHR, AND, OR, XOR -> 1;
            case CONVERT, TO_BYTE, TO_CHAR, TO_SHORT, CMP, CMPL, CMPG -> 1;
            case ARRAY_LENGTH, ARRAY_LOAD, ARRAY_STORE, MONITOR_ENTER, MONITOR_EXIT, RETURN, THROW -> 1;
            case RELEASE, HOLD, CAUGHT -> 0;
            case LDC -> inst.type().size() == 2 ? 3 : 2;
            case NEW, INIT, CHECK_CAST, INSTANCE_OF, GET_FIELD, PUT_FIELD, GET_STATIC, PUT_STATIC -> 3;
            case INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_STATIC, GOTO, IF -> 3;
            case INVOKE_INTERFACE, INVOKE_DYNAMIC -> 5;
            case NEW_ARRAY -> inst.operandCount() > 1 ? 4 : inst.className().length() == 2 ? 2 : 3;
            case SWITCH -> ofSwitch(inst.cases().size(), inst.cases().span());
        };
    }

    /** The instruction with the pushes of those operands that are not computed just for it. */
    public static int withOperands(Inst inst) {
        return withOperands(inst, _ -> LOCAL);
    }

    /** The same, given what it costs to load a value from its slot. */
    public static int withOperands(Inst inst, ToIntFunction<Value> load) {
        int bytes = of(inst);
        for (int i = 0; i < inst.operandCount() && !inst.op().isMarker(); i++) {
            Value operand = inst.operand(i);
            boolean isFree = operand instanceof Literal literal
                    ? inst.op() == Op.IF && literal.isZero()
                    : operand instanceof Inst && operand.onlyUse() != null;
            bytes += isFree ? 0 : ofPush(operand, load);
        }
        return bytes;
    }

    /** Bringing a value to the stack, given what it costs to load one from its slot. */
    public static int ofPush(Value value, ToIntFunction<Value> load) {
        return value instanceof Literal literal ? of(literal.constant()) : load.applyAsInt(value);
    }

    /** Pushing a constant, taking {@code ldc} to be narrow. */
    public static int of(Constant constant) {
        if (constant instanceof Constant.Numeric number) {
            int direct = Immediates.size(number);
            if (direct > 0) {
                return direct;
            }
        }
        return constant == Constant.Null.NULL ? 1 : constant.type().size() == 2 ? 3 : 2;
    }

    /** A switch in the form that lowering picks, without padding. */
    public static int ofSwitch(int keys, long span) {
        return isTable(keys, span) ? TABLE_HEAD + 4 * (int) span : LOOKUP_HEAD + 8 * keys;
    }

    /** Does a switch become a {@code tableswitch}? Size decides, since HotSpot compiles both forms alike. */
    public static boolean isTable(int keys, long span) {
        return keys > 0 && span < 2L * keys;
    }

    /** A load or a store. */
    public static int ofLocal(int slot) {
        return slot < 4 ? 1 : slot < 256 ? 2 : 4;
    }
}
