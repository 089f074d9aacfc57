package dev.phin.ir;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Parameters, then instructions, the last of which is a terminator, then edges.
 *
 * <p>A block with catch edges ends in a {@code throw}, or in its {@link #thrower} and a {@code goto}. The catch edges
 * belong to that one instruction: anything before it that throws leaves the method. The thrower's result exists only
 * on the normal edge.
 *
 * <p>The lists that a block returns are its own, for speed. Change them only through its methods, and copy one before
 * walking it while it changes.
 */
public final class Block {
    Function function;
    int id;
    boolean removed;
    private final List<Param> params = new ArrayList<>(0);
    private final List<Edge> predecessors = new ArrayList<>(2);
    private List<Edge> edges = new ArrayList<>(2);
    private List<Edge> catches = new ArrayList<>(0);
    private @Nullable Inst first;
    private @Nullable Inst last;

    Block(Function function, int id) {
        this.function = function;
        this.id = id;
    }

    public Function function() {
        return function;
    }

    /** Dense within the function, below {@link Function#blockLimit}. */
    public int id() {
        return id;
    }

    public boolean isEntry() {
        return function.entry() == this;
    }

    /** Is it the start of a handler, which only catch edges enter? */
    public boolean isLanding() {
        return first != null && first.op() == Op.CAUGHT;
    }

    /** Has it been deleted from its function? */
    public boolean isRemoved() {
        return removed;
    }

    public List<Param> params() {
        return params;
    }

    /** Appends a parameter. Each incoming edge then needs {@link Edge#addArgument}. */
    public Param addParam(Type type) {
        Param param = new Param(this, params.size(), type);
        param.id = function.nextValueId();
        params.add(param);
        return param;
    }

    /** Appends a parameter with the type and the variable of a value. */
    public Param addParamLike(Value model) {
        Param param = addParam(model.type());
        param.nameLike(model);
        return param;
    }

    /** Deletes the parameters at the marked indexes, with their arguments and releases. */
    public void removeParams(BitSet doomed) {
        for (Edge edge : predecessors) {
            edge.removeArguments(doomed);
        }
        int kept = 0;
        for (int i = 0; i < params.size(); i++) {
            Param param = params.get(i);
            if (doomed.get(i)) {
                Inst.removeReleases(param);
            } else {
                param.index = kept;
                params.set(kept++, param);
            }
        }
        params.subList(kept, params.size()).clear();
    }

    /** Where a walk by {@link Inst#next} starts. */
    public @Nullable Inst first() {
        return first;
    }

    /** The last instruction, which is the terminator once the block is whole. */
    public @Nullable Inst last() {
        return last;
    }

    public Inst terminator() {
        if (last == null || !last.op().isTerminator()) {
            throw new IllegalStateException(this + " has no terminator");
        }
        return last;
    }

    /** A copy of the instructions, safe to walk while they change. */
    public List<Inst> insts() {
        List<Inst> insts = new ArrayList<>();
        for (Inst inst = first; inst != null; inst = inst.next) {
            insts.add(inst);
        }
        return insts;
    }

    /** The instruction that the catch edges belong to, or null if there are none. */
    public @Nullable Inst thrower() {
        if (catches.isEmpty() || last == null) {
            return null;
        }
        return last.op() == Op.GOTO ? last.previous : last;
    }

    /** Puts an instruction at the very end, taking it from wherever it is, and returns it. */
    public Inst append(Inst inst) {
        inst.detach();
        link(inst, null);
        return inst;
    }

    /** Ends the block with a {@code goto}. */
    public Edge jump(Block target, Value... arguments) {
        append(new Inst(Op.GOTO, Type.VOID, null));
        return addEdge(target, arguments);
    }

    /** Deletes the terminator and the normal edges, so that the block can be given another end. */
    public void removeTerminator() {
        Inst terminator = terminator();
        for (Edge edge : edges) {
            edge.drop();
        }
        edges.clear();
        terminator.remove();
    }

    /** The normal edges, in the order that the terminator gives a meaning to. */
    public List<Edge> edges() {
        return edges;
    }

    public Edge edge(int index) {
        return edges.get(index);
    }

    public Edge addEdge(Block target, Value... arguments) {
        Edge edge = new Edge(this, target, false, null, arguments);
        edges.add(edge);
        return edge;
    }

    /** The catch edges, in the order in which they are tried. */
    public List<Edge> catches() {
        return catches;
    }

    /** Appends a catch edge for a class, or with null for everything. */
    public Edge addCatch(@Nullable String type, Block landing, Value... arguments) {
        Edge edge = new Edge(this, landing, true, type, arguments);
        catches.add(edge);
        return edge;
    }

    /** Appends catch edges like those of another block. */
    public void copyCatches(Block other) {
        for (Edge edge : other.catches) {
            addCatch(edge.catchType(), edge.target(), edge.arguments()).setAnnotations(edge.annotations());
        }
    }

    public void removeCatches() {
        for (Edge edge : catches) {
            edge.drop();
        }
        catches.clear();
    }

    /** Deletes all catch edges but the first few. */
    public void keepCatches(int count) {
        while (catches.size() > count) {
            catches.removeLast().drop();
        }
    }

    /** Deletes the catch edges that pass a test, which sees them in order. Returns whether there were any. */
    public boolean removeCatchesIf(Predicate<Edge> doomed) {
        List<Edge> found = catches.stream().filter(doomed).toList();
        for (Edge edge : found) {
            catches.remove(edge);
            edge.drop();
        }
        return !found.isEmpty();
    }

    /** Counts normal and catch edges. */
    public int successorCount() {
        return edges.size() + catches.size();
    }

    /** The normal edges come first, then the catch edges. */
    public Edge successor(int index) {
        return index < edges.size() ? edges.get(index) : catches.get(index - edges.size());
    }

    /** The incoming edges, in no meaningful order. */
    public List<Edge> predecessors() {
        return predecessors;
    }

    /**
     * Moves {@code inst}, all that follows it and all edges to a new block, and jumps there. The catch edges stay if
     * their instruction does.
     */
    public Block splitBefore(Inst inst) {
        boolean catchesStay = inst.op() == Op.GOTO;
        Block tail = function.addBlockAfter(this);
        for (Inst moving = inst; moving != null; ) {
            Inst following = moving.next;
            tail.append(moving);
            moving = following;
        }
        tail.takeEdges(this, !catchesStay);
        jump(tail);
        return tail;
    }

    /**
     * Replaces this block's {@code goto} by the contents of its target, which has no other predecessor, and deletes the
     * target. This block must have no catch edges, unless the target is a bare {@code goto}.
     */
    public void absorbSuccessor() {
        Edge edge = edge(0);
        Block successor = edge.target();
        for (Param param : successor.params) {
            param.replaceUsesWith(edge.argument(param.index));
        }
        removeTerminator();
        for (Inst inst = successor.first; inst != null; inst = successor.first) {
            append(inst);
        }
        takeEdges(successor, !successor.catches.isEmpty());
        function.removeBlock(successor);
    }

    private void takeEdges(Block from, boolean withCatches) {
        List<Edge> none = edges;
        edges = from.edges;
        from.edges = none;
        if (withCatches) {
            none = catches;
            catches = from.catches;
            from.catches = none;
        }
        for (int i = 0; i < successorCount(); i++) {
            successor(i).source = this;
        }
    }

    void link(Inst inst, @Nullable Inst before) {
        Inst after = before == null ? last : before.previous;
        inst.block = this;
        inst.previous = after;
        inst.next = before;
        if (after == null) {
            first = inst;
        } else {
            after.next = inst;
        }
        if (before == null) {
            last = inst;
        } else {
            before.previous = inst;
        }
        function.admit(inst);
    }

    void unlink(Inst inst) {
        if (inst.previous == null) {
            first = inst.next;
        } else {
            inst.previous.next = inst.next;
        }
        if (inst.next == null) {
            last = inst.previous;
        } else {
            inst.next.previous = inst.previous;
        }
        inst.block = null;
        inst.previous = null;
        inst.next = null;
    }

    void addPredecessor(Edge edge) {
        edge.position = predecessors.size();
        predecessors.add(edge);
    }

    void removePredecessor(Edge edge) {
        Edge moved = predecessors.removeLast();
        if (moved != edge) {
            moved.position = edge.position;
            predecessors.set(edge.position, moved);
        }
    }

    /** Drops everything that it holds. */
    void clear() {
        removeCatches();
        for (Edge edge : edges) {
            edge.drop();
        }
        edges.clear();
        while (last != null) {
            last.remove();
        }
    }

    @Override
    public String toString() {
        return "b" + id;
    }
}
