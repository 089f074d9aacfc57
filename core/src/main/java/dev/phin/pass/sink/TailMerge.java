package dev.phin.pass.sink;

import dev.phin.analysis.Reflection;
import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Demands;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import dev.phin.pass.sink.Tail.Column;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The merging of tails whose first rows match: its price, and the edit. One tail, the leader, keeps its code, with a
 * phi for each column that differs. The others jump there.
 */
final class TailMerge {
    private final int depth;
    private final boolean acrossLines;
    private final Function function;
    private List<Tail> tails;
    private int gain;
    private int operandPhis;

    /** By column: the type of its phi, or null if it needs none. */
    private final @Nullable Type[] phis;

    /** The columns that hold a {@code new} from above the rows, which has to come along. */
    private final BitSet allocations = new BitSet();

    TailMerge(List<Tail> tails, int depth, boolean acrossLines) {
        this.tails = tails;
        this.depth = depth;
        this.acrossLines = acrossLines;
        function = tails.getFirst().row(0).block().function();
        phis = new Type[tails.getFirst().width(depth)];
        if (findPhis()) {
            price();
        }
    }

    /** The bytes that it saves; not positive if it is illegal or does not pay. */
    int gain() {
        return gain;
    }

    List<Tail> tails() {
        return tails;
    }

    /** Do the tails have to pass operands that they now use themselves? */
    boolean movesOperands() {
        return operandPhis > 0;
    }

    private Column column(int index) {
        return tails.getFirst().columns().get(index);
    }

    private List<Value> values(int column) {
        List<Value> values = new ArrayList<>(tails.size());
        for (Tail tail : tails) {
            values.add(tail.columns().get(column).value);
        }
        return values;
    }

    private boolean isShared(int column) {
        for (Tail tail : tails) {
            if (!tail.columns().get(column).value.sameAs(column(column).value)) {
                return false;
            }
        }
        return true;
    }

    private boolean findPhis() {
        for (int c = 0; c < phis.length; c++) {
            Column column = column(c);
            if (column.definedBy < depth || isShared(c)) {
                continue;
            }
            List<Value> values = values(c);
            if (column.value.type().isUninitialized() && canBringAlong(values)) {
                allocations.set(c);
                continue;
            }
            phis[c] = mustBeShared(column)
                            || (column.user instanceof Inst
                                    && column.value.type().isReference()
                                    && hasLookup())
                    ? null
                    : Demands.merge(values, column.demand(), function.owner());
            if (phis[c] == null) {
                return false;
            }
        }
        return true;
    }

    private boolean hasLookup() {
        for (int row = 0; row < depth; row++) {
            if (Reflection.isLookup(tails.getFirst().row(row))) {
                return true;
            }
        }
        return false;
    }

    /** A lock must pair, {@code iinc} takes only a constant, and a divisor may be what keeps a division from throwing. */
    private static boolean mustBeShared(Column column) {
        if (!(column.user instanceof Inst user)) {
            return column.value.type().isReference() && Edits.feedsMonitor(column.target());
        }
        Op op = user.op();
        return op == Op.HOLD
                || (column.index == 0
                        ? op == Op.MONITOR_EXIT || Costs.isDispatched(user)
                        : op == Op.DIV || op == Op.REM || isIncrement(user));
    }

    private static boolean isIncrement(Inst inst) {
        return (inst.op() == Op.ADD || inst.op() == Op.SUB)
                && inst.variable() != null
                && inst.operand(1) instanceof Literal;
    }

    /** Nobody can tell when an exception of the JDK is allocated, so that may wait until its constructor is called. */
    private boolean canBringAlong(List<Value> values) {
        for (Value value : values) {
            if (!(value instanceof Inst allocation
                    && allocation.useCount() == 1
                    && Objects.requireNonNull(allocation.firstUse()).user() instanceof Inst init
                    && init.op() == Op.INIT
                    && init.operandCount() <= 2
                    && (allocation.className().endsWith("Exception")
                            || allocation.className().endsWith("Error"))
                    && function.owner().hierarchy().isPlatform(allocation.className())
                    && Edits.haveSameHandlers(allocation, init)
                    && Edits.areMergeable(allocation, (Inst) values.getFirst(), !acrossLines))) {
                return false;
            }
        }
        return true;
    }

    private void price() {
        Op exit = tails.getFirst().row(0).op();
        int perTail = exit == Op.GOTO ? -Prices.JUMP : 0;
        for (int row = 0; row < depth; row++) {
            perTail += Prices.of(tails.getFirst().row(row));
        }
        boolean hasPhis = false;
        for (int c = 0; c < phis.length; c++) {
            perTail += savedPush(c);
            hasPhis |= phis[c] != null;
        }
        int placing = allocations.cardinality() + priceOfPlacingPhis();
        gain = (exit == Op.GOTO ? (tails.size() - 1) * perTail : payForJumps(perTail, hasPhis)) - placing;
    }

    /** What each tail but the leader no longer spends on a column. */
    private int savedPush(int c) {
        Column column = column(c);
        boolean isOperand = column.user instanceof Inst;
        if (column.user instanceof Inst user && user.op() == Op.HOLD) {
            return 0;
        }
        if (column.definedBy < depth) {
            return isOperand && Costs.isStacked(column.value) ? 0 : Prices.LOCAL;
        }
        if (allocations.get(c)) {
            return Prices.withOperands((Inst) column.value) + 1;
        }
        if (phis[c] == null) {
            return sharedPush(column);
        }
        return isOperand && commonVariable(c) != null ? Prices.LOCAL : 0;
    }

    /**
     * Phis arrive at the bottom of the stack, which is free if that is where they are used. One word can be swapped
     * into second place; any other needs a slot.
     */
    private int priceOfPlacingPhis() {
        int price = 0;
        BitSet buriedRows = new BitSet();
        boolean isBuried = false;
        for (int c = 0; c < phis.length; c++) {
            Column column = column(c);
            if (column.user instanceof Edge) {
                continue;
            }
            isBuried = column.index == 0 ? buriedRows.get(column.row) : isBuried || phis[c - 1] == null;
            if (column.definedBy < depth && isBuried) {
                buriedRows.set(column.definedBy);
            } else if (phis[c] != null && commonVariable(c) == null) {
                Type type = column.value.type();
                boolean swaps =
                        operandPhis++ == 0 && type.size() == 1 && column.index == 1 && !buriedRows.get(column.row);
                price += !isBuried ? 0 : swaps ? 1 : Costs.store(type, function) + Costs.local(function);
            }
        }
        return price;
    }

    private static int sharedPush(Column column) {
        if (column.user instanceof Inst user) {
            return user.op() == Op.IF && column.value instanceof Literal zero && zero.isZero()
                    ? 0
                    : Costs.push(column.value);
        }
        return column.value instanceof Literal ? Costs.push(column.value) + Prices.LOCAL : 0;
    }

    /** Tails that had no jump need one, unless a branch can go straight to the leader. Drops those that do not pay. */
    private int payForJumps(int perTail, boolean hasPhis) {
        List<Tail> paying = new ArrayList<>(tails.size());
        int total = 0;
        boolean hasLeader = false;
        for (int i = tails.size() - 1; i >= 0; i--) {
            Tail tail = tails.get(i);
            boolean jumpsAnyway = tail.row(0).op() == Op.IF && !tail.fallsThrough();
            boolean free = jumpsAnyway || (!hasPhis && tail.isBranchTarget(depth));
            if (!free && !hasLeader) {
                hasLeader = true;
                paying.add(0, tail);
            } else if (free || perTail > Prices.JUMP) {
                total += free ? perTail : perTail - Prices.JUMP;
                paying.add(tail);
            }
        }
        tails = paying;
        return paying.size() < 2 ? 0 : hasLeader ? total : total - perTail;
    }

    private @Nullable Variable commonVariable(int column) {
        Variable variable = column(column).value.variable();
        for (Tail tail : tails) {
            if (tail.columns().get(column).value.variable() != variable) {
                return null;
            }
        }
        return variable;
    }

    void apply() {
        Tail leader = chooseLeader();
        Inst top = leader.row(depth - 1);
        keepReleases(leader);
        keepCommonLines(leader);
        Block before = top.block();
        Block shared = before.splitBefore(top);
        List<Edge> edges = new ArrayList<>(tails.size());
        for (Tail tail : tails) {
            edges.add(tail == leader ? before.edge(0) : jumpInstead(tail, leader, shared));
        }
        addPhis(leader, shared, edges);
        for (int c = allocations.nextSetBit(0); c >= 0; c = allocations.nextSetBit(c + 1)) {
            bringAlong(leader, c);
        }
    }

    private void keepCommonLines(Tail leader) {
        List<Edge> edges = leader.row(0).block().edges();
        for (Tail tail : tails) {
            for (int i = 0; i < edges.size(); i++) {
                if (tail.row(0).block().edge(i).line() != edges.get(i).line()) {
                    edges.get(i).setLine(Inst.NO_LINE);
                }
            }
        }
    }

    /** The one that falls through to the common successor, if there is one. */
    private Tail chooseLeader() {
        for (Tail tail : tails) {
            if (tail.fallsThrough()) {
                return tail;
            }
        }
        return tails.getFirst();
    }

    /**
     * Moves each release out of the rows to just above them, which only lets go sooner. One of a row's result goes to
     * the leader's.
     */
    private void keepReleases(Tail leader) {
        for (Tail tail : tails) {
            for (Inst release : tail.releases(depth)) {
                int row = 0;
                while (row < depth && tail.row(row) != release.operand(0)) {
                    row++;
                }
                if (row == depth) {
                    release.moveBefore(tail.row(depth - 1));
                } else if (tail != leader) {
                    release.setOperand(0, leader.row(row));
                    Edits.insertUnder(List.of(), release, Objects.requireNonNull(Traces.next(leader.row(row))));
                }
            }
        }
    }

    private Edge jumpInstead(Tail tail, Tail leader, Block shared) {
        for (int row = 0; row < depth; row++) {
            tail.row(row).replaceUsesWith(leader.row(row));
        }
        Inst top = tail.row(depth - 1);
        Block before = top.block();
        List<Block> copy = new ArrayList<>();
        for (Block block = before.splitBefore(top); block != null; block = Traces.next(block)) {
            copy.add(block);
            if (block == tail.row(0).block()) {
                break;
            }
        }
        before.edge(0).redirect(shared);
        for (Block block : copy) {
            function.removeBlock(block);
        }
        return before.edge(0);
    }

    private void addPhis(Tail leader, Block shared, List<Edge> edges) {
        for (int c = 0; c < phis.length; c++) {
            Type type = phis[c];
            if (type == null) {
                continue;
            }
            Column column = leader.columns().get(c);
            List<Value> values = values(c);
            Param phi = existingPhi(shared, type, edges, values);
            if (phi == null) {
                phi = shared.addParam(type);
                phi.setVariable(column.user instanceof Edge ? column.target().variable() : commonVariable(c));
                for (int i = 0; i < edges.size(); i++) {
                    edges.get(i).addArgument(values.get(i));
                    if (values.get(i).isAliased()) {
                        phi.markAliased();
                    }
                }
                if (isAnyReleased(values)) {
                    new Inst(Op.RELEASE, Type.VOID, null, phi).moveBefore(Objects.requireNonNull(shared.first()));
                }
            } else if (phi.variable() != commonVariable(c)) {
                phi.markAliased();
            }
            column.set(phi);
        }
    }

    private static boolean isAnyReleased(List<Value> values) {
        for (Value value : values) {
            if (value.isReleased()) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Param existingPhi(Block shared, Type type, List<Edge> edges, List<Value> values) {
        for (Param phi : shared.params()) {
            boolean same = phi.type().equals(type);
            for (int i = 0; same && i < edges.size(); i++) {
                same = edges.get(i).argument(phi.index()).sameAs(values.get(i));
            }
            if (same) {
                return phi;
            }
        }
        return null;
    }

    private void bringAlong(Tail leader, int column) {
        Inst init = (Inst) leader.columns().get(column).user;
        Inst allocation = ((Inst) init.operand(0)).copy();
        Edits.insertUnder(Edits.catchesOf(init), allocation, init);
        init.setOperand(0, allocation);
        for (Value old : values(column)) {
            ((Inst) old).remove();
        }
    }
}
