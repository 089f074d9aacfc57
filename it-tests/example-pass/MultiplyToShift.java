import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Prices;

/** Turns {@code x * 8} into {@code x << 3}, where the constant is then shorter to push. */
public final class MultiplyToShift implements Pass {
    @Override
    public String name() {
        return "shift";
    }

    @Override
    public String description() {
        return "turns multiplications by a power of two into shifts";
    }

    @Override
    public boolean isForSize() {
        return true;
    }

    @Override
    public void run(Function function, Context context) {
        for (Block block : function.blocks()) {
            for (Inst inst : block.insts()) {
                boolean integral = inst.type().equals(Type.INT) || inst.type().equals(Type.LONG);
                if (inst.op() == Op.MUL && integral && inst.operand(1) instanceof Literal factor) {
                    long bits = ((Constant.Numeric) factor.constant()).bits();
                    Literal distance = Literal.of(Long.numberOfTrailingZeros(bits));
                    int saved = Prices.of(factor.constant()) - Prices.of(distance.constant());
                    if (Long.bitCount(bits) == 1 && saved > 0) {
                        Inst shift = new Inst(Op.SHL, inst.type(), null, inst.operand(0), distance);
                        shift.atLine(inst.line()).moveBefore(inst);
                        shift.setVariable(inst.variable());
                        inst.replaceWith(shift);
                        context.changed(function, saved);
                    }
                }
            }
        }
    }
}
