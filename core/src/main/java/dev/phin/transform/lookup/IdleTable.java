package dev.phin.transform.lookup;

import dev.phin.ir.Cases;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Value;
import dev.phin.transform.Builder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says whether a switch's case is idle, by its key and the value of its {@link Subject}. Values that all cases treat alike
 * form a class. Each class has a bit in one plane of the table, and a plane has an entry for each key.
 */
final class IdleTable {
    /** An entry of seven bits takes one byte in the class file. */
    private static final int CLASSES_PER_PLANE = 7;

    /** What the lookups for one value of the subject have in common. */
    record Row(Value plane, Value bit) {}

    private final Cases cases;

    /** By class: the edges of the switch that are idle. */
    private final List<BitSet> classes = new ArrayList<>();

    /** By value of the subject: the plane of its class, times eight, and the number of its bit. */
    private final int[] places = new int[IdleCases.VALUES];

    /** @param idle by edge of the switch: the values for which it is idle */
    IdleTable(Cases cases, List<BitSet> idle) {
        this.cases = cases;
        int room = CLASSES_PER_PLANE * (int) (Table.LONGEST / cases.span());
        Map<BitSet, Integer> distinct = new HashMap<>();
        for (int value = 0; value < places.length; value++) {
            BitSet edges = new BitSet();
            for (int i = 0; i < idle.size(); i++) {
                edges.set(i, idle.get(i).get(value));
            }
            // Where there is no room for more classes, one holds only what is idle for all of its values.
            int number = distinct.computeIfAbsent(edges, _ -> distinct.size()) % room;
            if (number == classes.size()) {
                classes.add((BitSet) edges.clone());
            }
            classes.get(number).and(edges);
            places[value] = (number / CLASSES_PER_PLANE) << 3 | number % CLASSES_PER_PLANE;
        }
    }

    /** A power of two, so that a mask takes the place of the bounds check. The longest fits, as its padding is not zero. */
    private int length() {
        return Integer.highestOneBit(2 * Math.ceilDiv(classes.size(), CLASSES_PER_PLANE) * (int) cases.span() - 1);
    }

    Row rowOf(Builder builder, Value subject) {
        Value place = Table.lookUp(builder, places, builder.arithmetic(Op.AND, subject, Literal.of(places.length - 1)));
        Value plane = builder.arithmetic(Op.USHR, place, Literal.of(3));
        // One for a value that was tried, and else zero, which no entry matches.
        Value beyond = builder.arithmetic(Op.USHR, subject, Literal.of(Integer.numberOfTrailingZeros(places.length)));
        Value isTried = builder.arithmetic(Op.USHR, builder.arithmetic(Op.ADD, beyond, Literal.of(-1)), Literal.of(31));
        return new Row(
                builder.arithmetic(Op.MUL, plane, Literal.of((int) cases.span())),
                builder.arithmetic(Op.SHL, isTried, builder.arithmetic(Op.AND, place, Literal.of(7))));
    }

    /** Not zero only if the key's case is idle. Any entry will do for a key beyond the table, whose case is the default. */
    Value lookUp(Builder builder, Row row, Value key) {
        int[] entries = new int[length()];
        Arrays.fill(entries, (1 << CLASSES_PER_PLANE) - 1);
        int mask = entries.length - 1;
        int span = (int) cases.span();
        for (int offset = 0; offset < span; offset++) {
            int each = cases.key(0) + offset;
            int edge = cases.edgeFor(each);
            for (int number = 0; number < classes.size(); number++) {
                if (!classes.get(number).get(edge)) {
                    entries[(number / CLASSES_PER_PLANE * span + each) & mask] &= ~(1 << (number % CLASSES_PER_PLANE));
                }
            }
        }
        Value index = builder.arithmetic(Op.AND, builder.arithmetic(Op.ADD, row.plane, key), Literal.of(mask));
        return builder.arithmetic(Op.AND, Table.lookUp(builder, entries, index), row.bit);
    }
}
