package dev.phin.analysis;

import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import java.util.List;

/**
 * The least and the greatest that an int can be, judged from the few instructions that lead to it. Results of calls
 * and fields are as narrow as their descriptors, because returns and stores narrow; parameters are not.
 */
public record Range(int min, int max) {
    public static final Range ANY = new Range(Integer.MIN_VALUE, Integer.MAX_VALUE);
    public static final Range BOOLEAN = new Range(0, 1);
    public static final Range BYTE = new Range(Byte.MIN_VALUE, Byte.MAX_VALUE);
    public static final Range CHAR = new Range(0, Character.MAX_VALUE);
    public static final Range SHORT = new Range(Short.MIN_VALUE, Short.MAX_VALUE);

    private static final Range SIGN = new Range(-1, 1);
    private static final Range NATURAL = new Range(0, Integer.MAX_VALUE);
    private static final int DEPTH = 3;
    private static final int MAX_PREDECESSORS = 6;

    public static Range of(Value value) {
        return of(value, DEPTH);
    }

    /** The values of a field's type, or of a method's result. */
    public static Range ofDescriptor(String descriptor) {
        return switch (descriptor.charAt(descriptor.length() - 1)) {
            case 'Z' -> BOOLEAN;
            case 'B' -> BYTE;
            case 'C' -> CHAR;
            case 'S' -> SHORT;
            default -> ANY;
        };
    }

    public boolean isWithin(Range other) {
        return min >= other.min && max <= other.max;
    }

    /** The bits that may be set. */
    public int bits() {
        return min < 0 ? -1 : max == 0 ? 0 : -1 >>> Integer.numberOfLeadingZeros(max);
    }

    private static Range of(Value value, int depth) {
        if (value instanceof Literal literal) {
            return new Range(literal.asInt(), literal.asInt());
        }
        if (depth < 0) {
            return ANY;
        }
        return value instanceof Inst inst ? ofResult(inst, depth - 1) : ofPhi((Param) value, depth - 1);
    }

    private static Range ofPhi(Param phi, int depth) {
        List<Edge> edges = phi.block().predecessors();
        if (edges.isEmpty() || edges.size() > MAX_PREDECESSORS) {
            return ANY;
        }
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        for (int i = 0; i < edges.size() && min > Integer.MIN_VALUE; i++) {
            Value argument = edges.get(i).argument(phi.index());
            if (argument != phi) {
                Range range = of(argument, depth);
                min = Math.min(min, range.min);
                max = range.min == Integer.MIN_VALUE ? Integer.MAX_VALUE : Math.max(max, range.max);
            }
        }
        return min > max ? ANY : new Range(min, max);
    }

    private static Range ofResult(Inst inst, int depth) {
        return switch (inst.op()) {
            case TO_BYTE -> BYTE;
            case TO_CHAR -> CHAR;
            case TO_SHORT -> SHORT;
            case CMP, CMPL, CMPG -> SIGN;
            case INSTANCE_OF -> BOOLEAN;
            case ARRAY_LENGTH -> NATURAL;
            case ARRAY_LOAD -> ofElement(inst);
            case GET_FIELD, INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_STATIC, INVOKE_INTERFACE ->
                ofDescriptor(inst.member().descriptor());
            case AND, OR, XOR, ADD, SUB -> combine(inst.op(), of(inst.operand(0), depth), of(inst.operand(1), depth));
            case SHL, SHR, USHR ->
                inst.operand(1) instanceof Literal count
                        ? shift(inst.op(), of(inst.operand(0), depth), count.asInt() & 31)
                        : ANY;
            default -> ANY;
        };
    }

    private static Range ofElement(Inst load) {
        return switch (load.element()) {
            case BYTE -> load.operand(0).type().name().equals("[Z") ? BOOLEAN : BYTE;
            case CHAR -> CHAR;
            case SHORT -> SHORT;
            case INT, LONG, FLOAT, DOUBLE, REFERENCE -> ANY;
        };
    }

    private static Range combine(Op op, Range a, Range b) {
        if (op == Op.ADD || op == Op.SUB) {
            return op == Op.ADD
                    ? exactly((long) a.min + b.min, (long) a.max + b.max)
                    : exactly((long) a.min - b.max, (long) a.max - b.min);
        }
        int bits = op == Op.AND ? a.bits() & b.bits() : a.bits() | b.bits();
        return bits < 0 ? ANY : new Range(0, bits);
    }

    private static Range shift(Op op, Range a, int count) {
        if (op == Op.SHL) {
            return exactly((long) a.min << count, (long) a.max << count);
        }
        boolean signed = op == Op.SHR || a.min >= 0 || count == 0;
        return signed ? new Range(a.min >> count, a.max >> count) : new Range(0, -1 >>> count);
    }

    private static Range exactly(long min, long max) {
        return min == (int) min && max == (int) max ? new Range((int) min, (int) max) : ANY;
    }
}
