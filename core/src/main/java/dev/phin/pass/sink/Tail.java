package dev.phin.pass.sink;

import dev.phin.analysis.FrameStates;
import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.Demands;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.User;
import dev.phin.ir.Value;
import dev.phin.transform.Edits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of a trace, read backward. Row 0 is its terminator, row 1 the instruction before that, and so on; releases
 * are no rows. Each value that a row takes, as an operand or as an argument of its edges, is a column. Tails whose rows
 * match have the same columns, so they can be compared position by position.
 */
final class Tail {
    /** The {@link Column#definedBy} of a value that comes from outside the rows read so far. */
    static final int OUTSIDE = Integer.MAX_VALUE;

    /** One value that a row takes. */
    static final class Column {
        final int row;
        final User user;
        final int index;
        final Value value;
        int definedBy = OUTSIDE;

        Column(int row, User user, int index, Value value) {
            this.row = row;
            this.user = user;
            this.index = index;
            this.value = value;
        }

        @Nullable
        Type demand() {
            return user instanceof Inst inst ? Demands.of(inst, index) : target().type();
        }

        /** For an edge's argument, the parameter that takes it. */
        Param target() {
            return ((Edge) user).target().params().get(index);
        }

        void set(Value other) {
            if (user instanceof Inst inst) {
                inst.setOperand(index, other);
            } else {
                ((Edge) user).setArgument(index, other);
            }
        }
    }

    private final List<Inst> rows = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final int state;
    private final @Nullable Block following;

    /**
     * @param following the block after the terminator's in the function's order
     * @param state see {@link FrameStates}
     */
    Tail(Inst terminator, @Nullable Block following, int state) {
        this.following = following;
        this.state = state;
        addRow(terminator);
    }

    int state() {
        return state;
    }

    Inst row(int index) {
        return rows.get(index);
    }

    /** The columns of the rows read so far, by row. */
    List<Column> columns() {
        return columns;
    }

    /** How many columns the first {@code depth} rows have. */
    int width(int depth) {
        int width = columns.size();
        while (width > 0 && columns.get(width - 1).row >= depth) {
            width--;
        }
        return width;
    }

    /** Is one of its successors next in order, so that it needs no jump to get there? */
    boolean fallsThrough() {
        for (Edge edge : row(0).block().edges()) {
            if (edge.target() == following) {
                return true;
            }
        }
        return false;
    }

    /** Reads on to a row. Fails at the start of the trace, and at a result that is needed outside the rows. */
    boolean reaches(int row) {
        if (row < rows.size()) {
            return true;
        }
        Inst inst = before(row(row - 1));
        if (inst == null || inst.op() == Op.CAUGHT) {
            return false;
        }
        int uses = 0;
        for (Use use = inst.firstUse(); use != null; use = use.next()) {
            uses += use.isRelease() ? 0 : 1;
        }
        for (Column column : columns) {
            uses -= column.value == inst ? 1 : 0;
        }
        if (uses != 0) {
            return false;
        }
        for (Column column : columns) {
            column.definedBy = column.value == inst ? row : column.definedBy;
        }
        addRow(inst);
        return true;
    }

    /** Are these rows the whole trace, and is that entered by branches alone, which could as well lead elsewhere? */
    boolean isBranchTarget(int depth) {
        Inst top = row(depth - 1);
        if (Traces.previous(top) != null || top.block().isEntry()) {
            return false;
        }
        for (Edge edge : top.block().predecessors()) {
            if (edge.source().edges().size() < 2) {
                return false;
            }
        }
        return true;
    }

    /** The releases among the first {@code depth} rows. */
    List<Inst> releases(int depth) {
        List<Inst> releases = new ArrayList<>(0);
        for (Inst inst = row(depth - 1); inst != null; inst = Traces.next(inst)) {
            if (inst.op() == Op.RELEASE) {
                releases.add(inst);
            }
        }
        return releases;
    }

    private static @Nullable Inst before(Inst inst) {
        Inst previous = Traces.previous(inst);
        while (previous != null && previous.op() == Op.RELEASE) {
            previous = Traces.previous(previous);
        }
        return previous;
    }

    private void addRow(Inst inst) {
        int row = rows.size();
        rows.add(inst);
        for (int i = 0; i < inst.operandCount(); i++) {
            columns.add(new Column(row, inst, i, inst.operand(i)));
        }
        if (row == 0) {
            addColumns(row, inst.block().edges());
        }
        addColumns(row, Edits.catchesOf(inst));
    }

    private void addColumns(int row, List<Edge> edges) {
        for (Edge edge : edges) {
            for (int i = 0; i < edge.argumentCount(); i++) {
                columns.add(new Column(row, edge, i, edge.argument(i)));
            }
        }
    }
}
