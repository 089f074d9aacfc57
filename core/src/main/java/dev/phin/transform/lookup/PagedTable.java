package dev.phin.transform.lookup;

import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.transform.Builder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A long table with few different stretches, as over the characters of Unicode. Equal pages are stored once. */
final class PagedTable {
    static final int LONGEST = Character.MAX_CODE_POINT + 1;

    /** A table this short is not worth a second load. */
    private static final int SHORT = 512;

    private final int pageBits;
    private final int[] pageNumbers;
    private final int[] pages;

    private PagedTable(int[] entries, int pageBits) {
        this.pageBits = pageBits;
        int size = 1 << pageBits;
        pageNumbers = new int[Math.ceilDiv(entries.length, size)];
        int[] padded = Arrays.copyOf(entries, pageNumbers.length * size);
        Map<IntBuffer, Integer> distinct = new LinkedHashMap<>();
        for (int i = 0; i < pageNumbers.length; i++) {
            pageNumbers[i] = distinct.computeIfAbsent(IntBuffer.wrap(padded, i * size, size), _ -> distinct.size());
        }
        IntBuffer joined = IntBuffer.allocate(distinct.size() * size);
        distinct.keySet().forEach(joined::put);
        pages = joined.array();
    }

    /** The smallest form of the entries, or null if none fits. */
    static @Nullable PagedTable of(int[] entries) {
        IntStream pageBits = entries.length <= SHORT
                ? IntStream.of(Integer.SIZE - Integer.numberOfLeadingZeros(entries.length - 1))
                : IntStream.of(3, 5, 7, 9).filter(bits -> entries.length >> bits < Table.LONGEST);
        return pageBits.mapToObj(bits -> new PagedTable(entries, bits))
                .filter(table -> table.pages.length <= Table.LONGEST)
                .min(Comparator.comparingInt(table -> table.pageNumbers.length + table.pages.length))
                .orElse(null);
    }

    Value lookUp(Builder builder, Value index) {
        if (pageNumbers.length == 1) {
            return Table.lookUp(builder, pages, index);
        }
        Value page = Table.lookUp(builder, pageNumbers, builder.arithmetic(Op.USHR, index, Literal.of(pageBits)));
        Value start = builder.arithmetic(Op.SHL, page, Literal.of(pageBits));
        Value offset = builder.arithmetic(Op.AND, index, Literal.of((1 << pageBits) - 1));
        return Table.lookUp(builder, pages, builder.arithmetic(Op.OR, start, offset));
    }
}
