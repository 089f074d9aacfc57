package dev.phin.stack;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;

/** A function as JVM instructions. */
public final class StackCode {
    private StackCode() {}

    /**
     * The bytes of code that the function lowers to, taking every {@code ldc} to be wide. It is therefore an upper
     * bound whatever the constant pool's order. The function does not change.
     */
    public static int sizeOf(Function function, boolean forSize) {
        int bytes = 0;
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                bytes += Prices.withOperands(inst) + 1;
            }
        }
        return bytes;
    }
}
