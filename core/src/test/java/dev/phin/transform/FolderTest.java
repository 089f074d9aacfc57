package dev.phin.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.Constant.Numeric;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import org.junit.jupiter.api.Test;

/** Holds the folder to this JVM's own arithmetic, on the values where arithmetic has edges. */
class FolderTest {
    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        7,
        31,
        32,
        65,
        255,
        -129,
        65536,
        Integer.MIN_VALUE,
        Integer.MAX_VALUE,
        (1L << 53) + 1,
        (1L << 60) + (1L << 36) + 1,
        Long.MIN_VALUE,
        Long.MAX_VALUE
    };
    private static final double[] REALS = {
        0.0,
        -0.0,
        1,
        -3.3,
        0.1,
        3e9,
        1e19,
        Float.MIN_VALUE,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };

    @Test
    void ints() {
        for (long first : INTEGERS) {
            for (long second : INTEGERS) {
                int a = (int) first;
                int b = (int) second;
                check(Op.ADD, a, b, a + b);
                check(Op.SUB, a, b, a - b);
                check(Op.MUL, a, b, a * b);
                check(Op.SHL, a, b, a << b);
                check(Op.SHR, a, b, a >> b);
                check(Op.USHR, a, b, a >>> b);
                check(Op.XOR, a, b, a ^ b);
                check(Op.TO_CHAR, a, a, (int) (char) a);
                check(Op.CONVERT, a, a, (float) a);
                if (b != 0) {
                    check(Op.DIV, a, b, a / b);
                    check(Op.REM, a, b, a % b);
                }
            }
        }
    }

    @Test
    void longs() {
        for (long a : INTEGERS) {
            for (long b : INTEGERS) {
                check(Op.MUL, a, b, a * b);
                check(Op.USHR, a, (int) b, a >>> (int) b);
                check(Op.CMP, a, b, Long.compare(a, b));
                check(Op.CONVERT, a, a, (int) a);
                check(Op.CONVERT, a, a, (float) a);
                check(Op.CONVERT, a, a, (double) a);
            }
        }
    }

    @Test
    void reals() {
        for (double a : REALS) {
            for (double b : REALS) {
                float x = (float) a;
                float y = (float) b;
                check(Op.ADD, x, y, x + y);
                check(Op.MUL, x, y, x * y);
                check(Op.DIV, x, y, x / y);
                check(Op.REM, x, y, x % y);
                check(Op.SUB, a, b, a - b);
                check(Op.NEG, a, a, -a);
                check(Op.CMPL, a, b, a > b ? 1 : a == b ? 0 : -1);
                check(Op.CMPG, x, y, x < y ? -1 : x == y ? 0 : 1);
                check(Op.CONVERT, a, a, (int) a);
                check(Op.CONVERT, x, x, (long) x);
                check(Op.CONVERT, a, a, (float) a);
            }
        }
    }

    private static void check(Op op, Number a, Number b, Number expected) {
        Numeric result = constant(expected);
        Literal first = new Literal(constant(a));
        Literal last = new Literal(constant(b));
        Literal folded = Folder.fold(new Inst(op, result.type(), null, first, last), first, last);
        assertThat(folded == null ? null : folded.constant())
                .as("%s %s, %s", op, a, b)
                .isEqualTo(Double.isNaN(expected.doubleValue()) ? null : result);
    }

    private static Numeric constant(Number number) {
        if (number instanceof Integer || number instanceof Long) {
            return number instanceof Integer ? Numeric.of(number.intValue()) : Numeric.of(number.longValue());
        }
        return number instanceof Float ? Numeric.of(number.floatValue()) : Numeric.of(number.doubleValue());
    }
}
