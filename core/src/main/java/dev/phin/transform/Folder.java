package dev.phin.transform;

import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import org.jspecify.annotations.Nullable;

/** Computes at compile time what the JVM would compute, bit for bit. It never yields a NaN, whose bits vary by CPU. */
public final class Folder {
    /** The answer of {@link #edgeTaken} when the operands do not decide. */
    public static final int UNDECIDED = -1;

    private Folder() {}

    /** What the instruction gives on these operands, or null if it must run. With one operand, pass that twice. */
    public static @Nullable Literal fold(Inst inst, Value first, Value last) {
        if (!(first instanceof Literal a && last instanceof Literal b)) {
            return null;
        }
        if (inst.op() == Op.CHECK_CAST || inst.op() == Op.INSTANCE_OF) {
            // Neither resolves its class for null.
            return !a.isZero() ? null : inst.op() == Op.CHECK_CAST ? a : Literal.of(0);
        }
        if (!(inst.op().isArithmetic()
                && a.constant() instanceof Constant.Numeric x
                && b.constant() instanceof Constant.Numeric y)) {
            return null;
        }
        boolean integral = x.type().equals(Type.INT) || x.type().equals(Type.LONG);
        Constant.Numeric result = integral ? integer(inst, x, y.bits()) : real(inst, widen(x), widen(y));
        return result == null ? null : new Literal(result);
    }

    /** The index of the edge that an {@code if} or a {@code switch} takes on these operands, or {@link #UNDECIDED}. */
    public static int edgeTaken(Inst branch, Value first, Value last) {
        if (branch.op() == Op.SWITCH) {
            return first instanceof Literal key ? branch.cases().edgeFor(key.asInt()) : UNDECIDED;
        }
        Condition condition = branch.condition();
        if (first.sameAs(last)) {
            return condition.test(0, 0) ? 0 : 1;
        }
        if (first instanceof Literal a && last instanceof Literal b && a.isInt()) {
            return condition.test(a.asInt(), b.asInt()) ? 0 : 1;
        }
        boolean differ = (first instanceof Literal && last instanceof Literal)
                || (first.isNull() && last.isNonNull())
                || (last.isNull() && first.isNonNull());
        return !differ ? UNDECIDED : condition == Condition.NE ? 0 : 1;
    }

    /** The same, on the branch's own operands. */
    public static int edgeTaken(Inst branch) {
        return edgeTaken(branch, branch.operand(0), branch.operand(branch.operandCount() - 1));
    }

    // Ints are held sign-extended, so long arithmetic gives their result in its low half.
    private static Constant.@Nullable Numeric integer(Inst inst, Constant.Numeric left, long b) {
        Op op = inst.op();
        Type.Kind result = inst.type().kind();
        boolean narrow = left.type().equals(Type.INT);
        long a = left.bits();
        if (result == Type.Kind.FLOAT || result == Type.Kind.DOUBLE) {
            return result == Type.Kind.FLOAT ? Constant.Numeric.of((float) a) : Constant.Numeric.of((double) a);
        }
        if ((op == Op.DIV || op == Op.REM) && b == 0) {
            return null;
        }
        int count = (int) b & (narrow ? 31 : 63);
        long bits = switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> a / b;
            case REM -> a % b;
            case NEG -> -a;
            case SHL -> a << count;
            case SHR -> a >> count;
            case USHR -> (narrow ? a & 0xFFFFFFFFL : a) >>> count;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case CONVERT -> a;
            case TO_BYTE -> (byte) a;
            case TO_CHAR -> (char) a;
            case TO_SHORT -> (short) a;
            case CMP -> Long.signum(Long.compare(a, b));
            default -> throw new IllegalArgumentException(op + " takes no integers");
        };
        return result == Type.Kind.INT ? Constant.Numeric.of((int) bits) : Constant.Numeric.of(bits);
    }

    // A double has more than twice a float's precision, so rounding one operation twice gives the float result.
    private static Constant.@Nullable Numeric real(Inst inst, double a, double b) {
        Op op = inst.op();
        if (op == Op.CMPL || op == Op.CMPG) {
            int unordered = op == Op.CMPL ? -1 : 1;
            return Constant.Numeric.of(a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered);
        }
        Type.Kind result = inst.type().kind();
        if (result == Type.Kind.INT || result == Type.Kind.LONG) {
            return result == Type.Kind.INT ? Constant.Numeric.of((int) a) : Constant.Numeric.of((long) a);
        }
        double value = switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> a / b;
            case REM -> a % b;
            case NEG -> -a;
            case CONVERT -> a;
            default -> throw new IllegalArgumentException(op + " takes no floats");
        };
        if (Double.isNaN(value)) {
            return null;
        }
        return result == Type.Kind.FLOAT ? Constant.Numeric.of((float) value) : Constant.Numeric.of(value);
    }

    private static double widen(Constant.Numeric number) {
        return number.type().equals(Type.FLOAT) ? number.asFloat() : number.asDouble();
    }
}
