package dev.phin.pass.arrayinit;

import dev.phin.ir.Block;
import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Element;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Payload;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.stack.Immediates;
import dev.phin.stack.Prices;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An array of numbers written as a string constant, with a loop that unpacks it. Each element becomes the same number
 * of digits, one to a character. Stores cost 4 to 8 bytes of code an element, and up to 9 more in the constant pool;
 * a digit of 7 bits costs one byte.
 */
final class PackedTable {
    private static final Member CHAR_AT = new Member("java/lang/String", "charAt", "(I)C", false);
    private static final Member TO_CHAR_ARRAY = new Member("java/lang/String", "toCharArray", "()[C", false);
    private static final Member TO_DOUBLE = new Member("java/lang/Double", "longBitsToDouble", "(J)D", false);
    private static final Member TO_FLOAT = new Member("java/lang/Float", "intBitsToFloat", "(I)F", false);

    private static final int MAX_TEXT_BYTES = 65535;
    private static final int LOOP_CODE = 40;

    /** The loop's frame and its entries in the constant pool, and a margin because stores deflate well. */
    private static final int OVERHEAD = 50;

    private final Inst array;
    private final List<Inst> stores;
    private final Element element;
    private final long[] values;
    private int digits;
    private int digitBits;

    private PackedTable(Inst array, List<Inst> stores) {
        this.array = array;
        this.stores = stores;
        element = stores.getFirst().element();
        values = new long[ArrayInit.indexInBounds(stores.getLast()) + 1];
    }

    /** Packs the constants that are stored right after an array is made, and returns the bytes of code saved. */
    static int pack(Inst array) {
        List<Inst> stores = new ArrayList<>();
        int code = 0;
        int pool = 0;
        int last = -1;
        Set<Constant> pooled = new HashSet<>();
        for (Inst inst = array.next(); inst != null && isConstantStore(inst, array, last); inst = inst.next()) {
            Constant.Numeric number = (Constant.Numeric) ((Literal) inst.operand(2)).constant();
            code += Prices.withOperands(inst);
            pool += Immediates.size(number) == 0 && pooled.add(number)
                    ? 1 + 4 * number.type().size()
                    : 0;
            last = ArrayInit.indexInBounds(inst);
            stores.add(inst);
        }
        if (code <= LOOP_CODE || last >= MAX_TEXT_BYTES) {
            return 0;
        }
        PackedTable table = new PackedTable(array, stores);
        int bytes = table.chooseDigits();
        if (bytes > MAX_TEXT_BYTES || LOOP_CODE + OVERHEAD + bytes >= code + pool) {
            return 0;
        }
        table.write();
        return code - LOOP_CODE;
    }

    /** A NaN is left out, since passing its bits through a call may change them. */
    private static boolean isConstantStore(Inst inst, Inst array, int lastIndex) {
        return inst.op() == Op.ARRAY_STORE
                && inst.operand(0) == array
                && inst.block().thrower() != inst
                && ArrayInit.indexInBounds(inst) > lastIndex
                && inst.operand(2) instanceof Literal literal
                && literal.constant() instanceof Constant.Numeric number
                && !(number.type().equals(Type.FLOAT) && Float.isNaN(number.asFloat()))
                && !(number.type().equals(Type.DOUBLE) && Double.isNaN(number.asDouble()));
    }

    /** Picks the number of digits that gives the shortest text, and returns its bytes. */
    private int chooseDigits() {
        int width = switch (element) {
            case BYTE -> Byte.SIZE;
            case CHAR, SHORT -> Short.SIZE;
            case INT, FLOAT, REFERENCE -> Integer.SIZE;
            case LONG, DOUBLE -> Long.SIZE;
        };
        long used = 1;
        for (Inst store : stores) {
            long bits = ((Literal) store.operand(2)).bits() & (-1L >>> (Long.SIZE - width));
            values[ArrayInit.indexInBounds(store)] = bits;
            used |= bits;
        }
        // Real numbers are put together outside the array, where the next one has to shift out every bit of the last.
        int bits = isReal() ? width : Long.SIZE - Long.numberOfLeadingZeros(used);
        int fewest = (bits + Character.SIZE - 1) / Character.SIZE;
        int most = (bits + 6) / 7;
        boolean useMost = width > Short.SIZE && textBytes(most, bits) + values.length / 4 < textBytes(fewest, bits);
        return textBytes(useMost ? most : fewest, bits);
    }

    /** Sets the digits, and counts the text's bytes in the class file's UTF-8. */
    private int textBytes(int count, int bits) {
        digits = count;
        digitBits = (bits + count - 1) / count;
        int bytes = 0;
        for (int i = 0; i < values.length * digits; i++) {
            char digit = digit(i);
            bytes += digit != 0 && digit < 0x80 ? 1 : digit < 0x800 ? 2 : 3;
        }
        return bytes;
    }

    private char digit(int position) {
        int shift = digitBits * (digits - 1 - position % digits);
        return shift >= Long.SIZE ? 0 : (char) ((values[position / digits] >>> shift) & ((1 << digitBits) - 1));
    }

    private boolean isReal() {
        return element == Element.FLOAT || element == Element.DOUBLE;
    }

    private void write() {
        char[] characters = new char[values.length * digits];
        for (int i = 0; i < characters.length; i++) {
            characters[i] = digit(i);
        }
        Literal text = new Literal(new Constant.Text(new String(characters)));
        for (Inst store : stores) {
            store.remove();
        }
        if (element == Element.CHAR
                && values.length == ((Literal) array.operand(0)).asInt()
                && array.annotations() == null) {
            Edits.replace(array, new Inst(Op.INVOKE_VIRTUAL, array.type(), TO_CHAR_ARRAY, text));
        } else {
            writeLoop(text, characters.length);
        }
    }

    private void writeLoop(Literal text, int length) {
        Block before = array.block();
        Block after = before.splitBefore(Objects.requireNonNull(array.next()));
        Block loop = before.function().addBlockAfter(before);
        Type word = element.type().size() == 2 ? Type.LONG : Type.INT;
        Param position = loop.addParam(Type.INT);
        Value index = digits == 1 ? position : add(loop, Op.DIV, Type.INT, null, position, Literal.of(digits));
        Value high = null;
        if (digits > 1) {
            Value sofar = isReal() ? loop.addParam(word) : add(loop, Op.ARRAY_LOAD, word, element, array, index);
            high = add(loop, Op.SHL, word, null, sofar, Literal.of(digitBits));
        }
        Value bits = add(loop, Op.INVOKE_VIRTUAL, Type.INT, CHAR_AT, text, position);
        bits = word.equals(Type.LONG) ? add(loop, Op.CONVERT, word, null, bits) : bits;
        bits = high == null ? bits : add(loop, Op.OR, word, null, high, bits);
        Member toReal = element == Element.FLOAT ? TO_FLOAT : TO_DOUBLE;
        Value number = isReal() ? add(loop, Op.INVOKE_STATIC, element.type(), toReal, bits) : bits;
        add(loop, Op.ARRAY_STORE, Type.VOID, element, array, index, number);
        Value next = add(loop, Op.ADD, Type.INT, null, position, Literal.of(1));
        add(loop, Op.IF, Type.VOID, Condition.LT, next, Literal.of(length));
        Edge back = loop.addEdge(loop, next);
        loop.addEdge(after);
        before.edge(0).redirect(loop, Literal.of(0));
        if (isReal()) {
            back.addArgument(bits);
            before.edge(0).addArgument(Literal.zero(word));
        }
    }

    private Inst add(Block block, Op op, Type type, @Nullable Payload payload, Value... operands) {
        return block.append(new Inst(op, type, payload, operands).atLine(array.line()));
    }

    /** Is it a call that unpacking makes too? */
    static boolean isLikeUnpacking(Inst inst) {
        return inst.payload() instanceof Member callee
                && (callee.equals(CHAR_AT)
                        || callee.equals(TO_CHAR_ARRAY)
                        || callee.equals(TO_DOUBLE)
                        || callee.equals(TO_FLOAT));
    }
}
