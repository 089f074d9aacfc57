package dev.phin.transform.lookup;

import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.transform.Builder;
import java.util.Arrays;

/**
 * Numbers in string constants. Phin adds no fields, and a string needs none: the JIT compiler knows its bytes and its
 * length, so that a lookup is one load.
 */
final class Table {
    /** So many entries fit a constant, even if each takes two bytes. */
    static final int LONGEST = 65_535 / 2;

    private static final Member CHAR_AT = new Member("java/lang/String", "charAt", "(I)C", false);

    private Table() {}

    static boolean suits(Function function) {
        for (Block block : function.blocks()) {
            for (Edge edge : block.catches()) {
                if (edge.catchesOverflow()) {
                    return false; // a lookup is a call under no handler, so this one could miss a stack overflow
                }
            }
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (CHAR_AT.equals(inst.payload())) {
                    return false; // a call that the input makes would then show up on lines that never made it
                }
            }
        }
        // The JDK's own classes may start before String.
        return !function.isClassInitializer() && !function.owner().name().startsWith("java/");
    }

    /**
     * The entry at an index, which must be in range. Each byte of the entries has a string of its own: a wider character
     * would spoil the profile that all callers of {@code charAt} share.
     */
    static Value lookUp(Builder builder, int[] entries, Value index) {
        int least = Math.min(0, Arrays.stream(entries).min().orElseThrow());
        int used = Arrays.stream(entries).reduce(1, (bits, entry) -> bits | (entry - least));
        Value sum = Literal.of(least);
        for (int shift = 0; shift < Integer.SIZE && used >>> shift != 0; shift += Byte.SIZE) {
            char[] text = new char[entries.length];
            for (int i = 0; i < text.length; i++) {
                text[i] = (char) ((entries[i] - least) >>> shift & 0xFF);
            }
            Value part = builder.call(CHAR_AT, new Literal(new Constant.Text(new String(text))), index);
            part = shift == 0 ? part : builder.arithmetic(Op.SHL, part, Literal.of(shift));
            sum = sum instanceof Literal && least == 0 ? part : builder.arithmetic(Op.ADD, part, sum);
        }
        return sum;
    }
}
