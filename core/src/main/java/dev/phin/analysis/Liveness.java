package dev.phin.analysis;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that are still needed at the start of each block, apart from its own parameters. A release needs nothing.
 * Values are followed back from their uses, a word of 64 at a time, and a block keeps only the words that are not empty.
 */
public final class Liveness {
    /** Some of the 64 values from {@code first} on, and the block's words for later ones. */
    private record Word(int first, long bits, @Nullable Word next) {}

    /** Those that are needed outside their own block, in the order of their ids. */
    private final List<Value> values = new ArrayList<>();
    /** By value id: its index there. */
    private final int[] indexes;

    // These go by block id.
    private final @Nullable Word[] words;
    private final int[] counts;

    public Liveness(Function function) {
        indexes = new int[function.valueLimit()];
        words = new Word[function.blockLimit()];
        counts = new int[words.length];

        @Nullable Value[] byId = new Value[indexes.length];
        for (Block block : function.blocks()) {
            for (Param param : block.params()) {
                byId[param.id()] = param;
            }
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                byId[inst.id()] = inst;
            }
        }
        for (Value value : byId) {
            if (value != null && leavesItsBlock(value)) {
                indexes[value.id()] = values.size();
                values.add(value);
            }
        }
        Walk walk = new Walk(function);
        for (int first = (values.size() - 1) & -Long.SIZE; first >= 0; first -= Long.SIZE) {
            walk.follow(first);
        }
    }

    /** In the order of their ids. */
    public List<Value> liveIn(Block block) {
        List<Value> live = new ArrayList<>(countIn(block));
        for (Word word = words[block.id()]; word != null; word = word.next) {
            for (long bits = word.bits; bits != 0; bits &= bits - 1) {
                live.add(values.get(word.first + Long.numberOfTrailingZeros(bits)));
            }
        }
        return live;
    }

    public int countIn(Block block) {
        return counts[block.id()];
    }

    public boolean isLiveIn(Value value, Block block) {
        int index = value.id() < 0 || value.id() >= indexes.length ? 0 : indexes[value.id()];
        for (Word word = words[block.id()]; word != null && word.first <= index; word = word.next) {
            if (index < word.first + Long.SIZE) {
                return (word.bits & 1L << index) != 0 && values.get(index) == value;
            }
        }
        return false;
    }

    /** Does another block need it? */
    public static boolean leavesItsBlock(Value value) {
        for (Use use = value.firstUse(); use != null; use = use.next()) {
            if (!use.isRelease() && use.user().block() != value.block()) {
                return true;
            }
        }
        return false;
    }

    private final class Walk {
        private final List<Block> order;
        // These go by block id.
        private final int[] places = new int[words.length];
        private final long[] defined = new long[words.length];
        private final long[] live = new long[words.length];

        private final List<Block> touched = new ArrayList<>();
        /** By place in the order. Taking the last first lets most blocks be visited once. */
        private final BitSet pending = new BitSet();

        Walk(Function function) {
            order = Order.reversePostorder(function);
            Arrays.fill(places, -1);
            for (int i = 0; i < order.size(); i++) {
                places[order.get(i).id()] = i;
            }
        }

        void follow(int first) {
            List<Value> group = values.subList(first, Math.min(values.size(), first + Long.SIZE));

            for (int i = 0; i < group.size(); i++) {
                Value value = group.get(i);
                defined[value.block().id()] |= 1L << i;

                for (Use use = value.firstUse(); use != null; use = use.next()) {
                    need(use.user().block(), use.isRelease() ? 0 : 1L << i);
                }
            }
            while (!pending.isEmpty()) {
                Block block = order.get(pending.length() - 1);
                pending.clear(places[block.id()]);
                for (Edge edge : block.predecessors()) {
                    need(edge.source(), live[block.id()]);
                }
            }
            for (Block block : touched) {
                int id = block.id();
                words[id] = new Word(first, live[id], words[id]);
                counts[id] += Long.bitCount(live[id]);

                live[id] = 0;
            }
            touched.clear();
            for (Value value : group) {
                defined[value.block().id()] = 0;
            }
        }

        private void need(Block block, long bits) {
            int id = block.id();
            long added = bits & ~defined[id] & ~live[id];
            if (added == 0) {
                return;
            }
            if (places[id] < 0) { // unreachable
                places[id] = order.size();
                order.add(block);
            }
            if (live[id] == 0) {
                touched.add(block);
            }
            live[id] |= added;
            pending.set(places[id]);
        }
    }
}
