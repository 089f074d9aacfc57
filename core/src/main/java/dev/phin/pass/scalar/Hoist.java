package dev.phin.pass.scalar;

import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Cleanup;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves instructions that all successors of a branch start with above the branch, looking past others that do not
 * conflict with them. A hoisted result may need a slot, so the pass takes the prefix of the common code that pays best.
 */
public final class Hoist implements Pass {
    /** How many instructions of a successor are passed over at most. */
    private static final int LOOKAHEAD = 8;

    private static final int MAX_ROWS = 64;

    @Override
    public String name() {
        return "hoist";
    }

    @Override
    public String description() {
        return "moves code that all successors of a branch share above the branch";
    }

    @Override
    public void run(Function function, Context context) {
        List<Block> blocks = function.blocks();
        boolean changed = false;
        // Backward, so that code can rise through nested branches.
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            List<Block> arms = armsOf(block);
            if (arms.size() > 1) {
                int saved =
                        new Search(block.terminator(), arms, !context.policy().forSize()).hoist();
                if (saved > 0) {
                    context.changed(function, saved);
                    changed = true;
                }
            }
        }
        if (changed) {
            Cleanup.run(function);
        }
    }

    /** The distinct successors, or none if any of them can also be reached in another way. */
    private static List<Block> armsOf(Block block) {
        if (block.edges().size() < 2) {
            return List.of();
        }
        List<Block> arms = new ArrayList<>(2);
        for (Edge edge : block.edges()) {
            Block arm = edge.target();
            if (arm.predecessors().getFirst().source() != block || !arm.params().isEmpty()) {
                return List.of();
            }
            if (arm.predecessors().getFirst() == edge) {
                for (Edge other : arm.predecessors()) {
                    if (other.source() != block) {
                        return List.of();
                    }
                }
                arms.add(arm);
            }
        }
        return List.copyOf(arms);
    }

    /** A row holds one instruction from each arm. */
    private static final class Search {
        private final Inst branch;
        private final List<Block> arms;
        private final boolean linesMatter;
        private final List<Inst[]> rows = new ArrayList<>();

        /** For each instruction of a row, the first of that row. */
        private final IdentityHashMap<Value, Inst> leaders = new IdentityHashMap<>(4);

        Search(Inst branch, List<Block> arms, boolean linesMatter) {
            this.branch = branch;
            this.arms = arms;
            this.linesMatter = linesMatter;
        }

        int hoist() {
            findRows();
            int best = 0;
            int count = 0;
            for (int length = 1; length <= rows.size(); length++) {
                int gain = gain(length, branch.block().function());
                if (gain > best) {
                    best = gain;
                    count = length;
                }
            }
            for (Inst[] row : rows.subList(0, count)) {
                Edits.move(row[0], branch);
                for (int i = 1; i < row.length; i++) {
                    row[i].replaceWith(row[0]);
                }
            }
            return best;
        }

        private void findRows() {
            List<Inst> passed = new ArrayList<>();
            Inst inst = Traces.first(arms.getFirst());
            for (;
                    !inst.op().isTerminator() && passed.size() < LOOKAHEAD && rows.size() < MAX_ROWS;
                    inst = after(inst)) {
                if (!addRow(inst, passed)) {
                    passed.add(inst);
                }
            }
        }

        private boolean addRow(Inst leader, List<Inst> passed) {
            Inst[] row = null;
            for (int i = 1; i < arms.size(); i++) {
                Inst twin = findTwin(leader, arms.get(i));
                if (twin == null) {
                    return false;
                }
                row = row == null ? new Inst[arms.size()] : row;
                row[i] = twin;
            }
            if (row == null || !canPass(leader, passed)) {
                return false;
            }
            row[0] = leader;
            for (Inst member : row) {
                leaders.put(member, leader);
            }
            rows.add(row);
            return true;
        }

        private @Nullable Inst findTwin(Inst leader, Block arm) {
            int skipped = 0;
            for (Inst inst = Traces.first(arm); !inst.op().isTerminator() && skipped < LOOKAHEAD; inst = after(inst)) {
                if (!leaders.containsKey(inst)) {
                    if (areTwins(leader, inst)) {
                        return canPass(inst, passedBy(inst, arm)) ? inst : null;
                    }
                    skipped++;
                }
            }
            return null;
        }

        private List<Inst> passedBy(Inst twin, Block arm) {
            List<Inst> passed = new ArrayList<>();
            for (Inst inst = Traces.first(arm); inst != twin; inst = after(inst)) {
                if (!leaders.containsKey(inst)) {
                    passed.add(inst);
                }
            }
            return passed;
        }

        // Twins have the same operands, so those are either hoisted already or defined above the branch.
        private boolean canPass(Inst inst, List<Inst> passed) {
            int effects = Effects.of(inst);
            for (Inst other : passed) {
                if (Effects.conflict(effects, Effects.of(other) | lettingGo(other))) {
                    return false;
                }
            }
            return !Effects.conflict(effects, lettingGo(branch)) && !Edits.feedsMonitor(inst);
        }

        /** An object that no local of the input holds any more goes at its last use, so that counts as a release. */
        private static int lettingGo(Inst inst) {
            for (Value operand : inst.operands()) {
                if (operand.type().isReference()
                        && !(operand instanceof Literal)
                        && (operand.variable() == null || operand.isReleased())) {
                    return Effects.RELEASES;
                }
            }
            return Effects.NONE;
        }

        private boolean areTwins(Inst a, Inst b) {
            if (!Edits.areMergeable(a, b, linesMatter) || a.op() == Op.MONITOR_EXIT) {
                return false;
            }
            List<Edge> catches = Edits.catchesOf(a);
            for (int i = 0; i < catches.size(); i++) {
                if (!areSame(
                        catches.get(i).arguments(), Edits.catchesOf(b).get(i).arguments())) {
                    return false;
                }
            }
            return areSame(a.operands(), b.operands())
                    || (a.isCommutative() && areSame(a.operands(), new Value[] {b.operand(1), b.operand(0)}));
        }

        private boolean areSame(Value[] first, Value[] second) {
            for (int i = 0; i < first.length; i++) {
                Inst leader = leaders.get(second[i]);
                if (!first[i].sameAs(leader == null ? second[i] : leader)) {
                    return false;
                }
            }
            return true;
        }

        private int gain(int length, Function function) {
            Set<Inst> hoisted = Collections.newSetFromMap(new IdentityHashMap<>());
            for (Inst[] row : rows.subList(0, length)) {
                Collections.addAll(hoisted, row);
            }
            int gain = 0;
            for (Inst[] row : rows.subList(0, length)) {
                gain += (row.length - 1) * Prices.withOperands(row[0]);
                if (isUsedOutside(row, hoisted)) {
                    if (row[0].type().isUninitialized()) {
                        return 0;
                    }
                    gain -= slotCost(row, function);
                }
            }
            return gain;
        }

        private static boolean isUsedOutside(Inst[] row, Set<Inst> hoisted) {
            for (Inst member : row) {
                for (Use use = member.firstUse(); use != null; use = use.next()) {
                    if (!use.isRelease() && !(use.user() instanceof Inst user && hoisted.contains(user))) {
                        return true;
                    }
                }
            }
            return false;
        }

        private static int slotCost(Inst[] row, Function function) {
            int local = Costs.local(function);
            int cost = row[0].variable() == null ? Costs.store(row[0].type(), function) : local;
            for (Inst member : row) {
                cost += Costs.isStacked(member) ? local : -Prices.LOCAL;
            }
            return cost + 1; // the result also gets in the way of the branch's operands
        }

        private static Inst after(Inst inst) {
            return Objects.requireNonNull(Traces.next(inst));
        }
    }
}
