package dev.phin.pass.sink;

import dev.phin.analysis.FrameStates;
import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Payload;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.pass.sink.Tail.Column;
import dev.phin.transform.Cleanup;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Shares the common end of traces that leave in the same way: by a jump to one block, by the same branch, by
 * {@code return} or by {@code throw}. Operands that differ become phis.
 *
 * <p>The tails are sorted into a trie by hashing one row after another, so any subset can merge and the time stays
 * linear in their number. Merged code may make the branches above it equal, which the next round then merges.
 */
public final class Sink implements Pass {
    private static final int MAX_ROUNDS = 24;
    private static final int MAX_DEPTH = 96;

    @Override
    public String name() {
        return "sink";
    }

    @Override
    public String description() {
        return "shares the code that several paths end with";
    }

    @Override
    public void run(Function function, Context context) {
        for (int round = 0; round < MAX_ROUNDS && function.blocks().size() > 2; round++) {
            // Tails that far-apart code shares would tie together the parts that splitting has to separate.
            Policy policy = context.policy();
            boolean acrossLines = policy.forSize() && function.inputSize() <= policy.splitLimit();
            List<TailMerge> merges = new Planner(function, acrossLines).plan();
            if (merges.isEmpty()) {
                return;
            }
            for (TailMerge merge : merges) {
                merge.apply();
                context.changed(function, merge.gain());
            }
            Cleanup.run(function);
        }
    }

    private static final class Planner {
        private final Function function;
        private final boolean acrossLines;
        private @Nullable Loops loops;

        Planner(Function function, boolean acrossLines) {
            this.function = function;
            this.acrossLines = acrossLines;
        }

        List<TailMerge> plan() {
            List<TailMerge> merges = new ArrayList<>(0);
            for (List<Tail> group : partition(tails(), 0, false)) {
                List<TailMerge> loose = new ArrayList<>(0);
                List<TailMerge> exact = new ArrayList<>(0);
                // One odd tail would give all the others a phi, so also try with operands that have to be equal.
                int looseGain = choose(group, 1, false, loose);
                int exactGain = 0;
                for (List<Tail> part : group.size() > 2 ? partition(group, 0, true) : List.<List<Tail>>of()) {
                    exactGain += choose(part, 1, true, exact);
                }
                merges.addAll(exactGain > looseGain ? exact : loose);
            }
            return merges;
        }

        private List<Tail> tails() {
            List<Block> blocks = function.blocks();
            FrameStates states = new FrameStates(function);
            List<Tail> tails = new ArrayList<>();
            for (int i = 0; i < blocks.size(); i++) {
                Block block = blocks.get(i);
                boolean joins = block.first() != block.last() || block.edges().size() != 1;
                for (Edge edge : block.edges()) {
                    joins &= edge.target().predecessors().size() > 1;
                }
                if (joins) {
                    Block following = i + 1 < blocks.size() ? blocks.get(i + 1) : null;
                    tails.add(new Tail(block.terminator(), following, states.atEnd(block)));
                }
            }
            return tails;
        }

        /** Adds the best merges among tails that agree in {@code depth} rows, and returns their gain. */
        private int choose(List<Tail> group, int depth, boolean exact, List<TailMerge> merges) {
            int known = merges.size();
            int deeper = 0;
            if (depth < MAX_DEPTH) {
                for (List<Tail> part : partition(group, depth, exact)) {
                    deeper += choose(part, depth + 1, exact, merges);
                }
            }
            if (depth == 1 && group.getFirst().row(0).op() == Op.GOTO) {
                return deeper;
            }
            TailMerge merge = new TailMerge(group, depth, acrossLines);
            if (merge.gain() <= deeper || harmsLoop(merge)) {
                return deeper;
            }
            merges.subList(known, merges.size()).clear();
            merges.add(merge);
            return merge.gain();
        }

        /** The groups of two or more tails that agree in one more row. */
        private List<List<Tail>> partition(List<Tail> tails, int row, boolean exact) {
            Map<Shape, List<Tail>> groups = new LinkedHashMap<>();
            for (Tail tail : tails) {
                if (tail.reaches(row)) {
                    Shape shape = new Shape(tail, row, exact, acrossLines);
                    List<Tail> group = groups.get(shape);
                    if (group == null) {
                        group = new ArrayList<>(2);
                        groups.put(shape, group);
                    }
                    group.add(tail);
                }
            }
            List<List<Tail>> parts = new ArrayList<>(0);
            for (List<Tail> group : groups.values()) {
                if (group.size() > 1) {
                    parts.add(group);
                }
            }
            return parts;
        }

        /**
         * Joining a way into a loop with a way around it gives the loop a second entry, unless it had just that one. And
         * phis there cannot stay on the stack.
         */
        private boolean harmsLoop(TailMerge merge) {
            List<Tail> tails = merge.tails();
            List<Edge> edges = tails.getFirst().row(0).block().edges();
            for (int i = 0; i < edges.size(); i++) {
                loops = loops == null ? new Loops(function) : loops;
                int back = 0;
                for (Tail tail : tails) {
                    back += loops.isBackEdge(tail.row(0).block().edge(i)) ? 1 : 0;
                }
                int entries = 0;
                for (Edge edge :
                        back == 0 ? List.<Edge>of() : edges.get(i).target().predecessors()) {
                    entries += loops.isBackEdge(edge) ? 0 : 1;
                }
                if (back > 0 && back < tails.size() && (entries > tails.size() - back || merge.movesOperands())) {
                    return true;
                }
            }
            return false;
        }
    }

    /** One row of a tail as a key: equal for two tails that agreed so far if they still do. */
    private static final class Shape {
        private final Tail tail;
        private final int row;
        private final boolean exact;
        private final boolean acrossLines;

        Shape(Tail tail, int row, boolean exact, boolean acrossLines) {
            this.tail = tail;
            this.row = row;
            this.exact = exact;
            this.acrossLines = acrossLines;
        }

        private int line() {
            Inst inst = tail.row(row);
            return acrossLines || !Edits.showsLine(inst) ? Integer.MIN_VALUE : inst.line();
        }

        @Override
        public int hashCode() {
            Inst inst = tail.row(row);
            Payload payload = inst.payload();
            boolean cheap = payload instanceof Member || payload instanceof Constant.ClassName;
            int hash = (inst.op().ordinal() * 31 + (cheap ? Objects.hashCode(payload) : 0)) * 31 + line();
            for (Edge edge : row == 0 ? inst.block().edges() : List.<Edge>of()) {
                hash = hash * 31 + edge.target().id();
            }
            for (Edge edge : Edits.catchesOf(inst)) {
                hash = hash * 31 + edge.target().id();
            }
            for (int c = 0, end = tail.width(row); c < end; c++) {
                hash = tail.columns().get(c).definedBy == row ? hash * 31 + c : hash;
            }
            for (int c = tail.width(row), end = exact ? tail.width(row + 1) : 0; c < end; c++) {
                Value value = tail.columns().get(c).value;
                hash = hash * 31 + (value instanceof Inst ? 0 : value.sameHash());
            }
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object object) {
            if (!(object instanceof Shape other)) {
                return false;
            }
            Inst a = tail.row(row);
            Inst b = other.tail.row(row);
            return line() == other.line()
                    && Edits.areMergeable(a, b, false)
                    && (row > 0 || (tail.state() == other.tail.state() && haveSameTargets(a.block(), b.block())))
                    && columnsAgree(other.tail);
        }

        private static boolean haveSameTargets(Block a, Block b) {
            boolean same = a.edges().size() == b.edges().size();
            for (int i = 0; same && i < a.edges().size(); i++) {
                same = a.edge(i).target() == b.edge(i).target();
            }
            return same;
        }

        private boolean columnsAgree(Tail other) {
            for (int c = 0, end = tail.width(row + 1); c < end; c++) {
                Column a = tail.columns().get(c);
                Column b = other.columns().get(c);
                if ((a.definedBy == row) != (b.definedBy == row) || (a.row == row && !areAlike(a.value, b.value))) {
                    return false;
                }
            }
            return true;
        }

        private boolean areAlike(Value a, Value b) {
            if ((a.type().isPrimitive() || b.type().isPrimitive()) && !a.type().equals(b.type())) {
                return false;
            }
            return !exact || a.sameAs(b) || (a instanceof Inst x && b instanceof Inst y && x.op() == y.op());
        }
    }
}
