package dev.phin.stack;

import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One JVM instruction. Until slots are allocated, loads and stores name a {@link Local}. */
public final class Step {
    public enum Kind {
        LOAD,
        STORE,
        INCREMENT,
        PUSH,
        POP,
        DUP,
        SWAP,
        NOP,
        /** An instruction of the IR, on operands that are on the stack. */
        INST,
        GOTO,
        BRANCH,
        SWITCH,
        RETURN,
        /** Marks a place. Like the next two, it is gone from finished code. */
        START,
        /** Of a local, or without one of the input's slot {@link #amount}. */
        RELEASE,
        /** Counts as a load of its local. */
        HOLD
    }

    static final Link[] NO_LINKS = {};

    Kind kind;
    /** What it loads, stores, pushes, compares or returns. */
    Type type = Type.VOID;

    /** Words that it takes from the stack and puts back. */
    int pops;

    int pushes;

    @Nullable
    Local local;

    @Nullable
    Constant constant;

    @Nullable
    Inst inst;

    Condition condition = Condition.EQ;
    int slot = -1;
    int amount;
    int line = Inst.NO_LINE;
    boolean startsLine;

    /** Where it jumps, or for an instruction where its exceptions go. */
    Link[] links = NO_LINKS;

    /** Its place for live ranges, which is even; -1 if it was added after they were computed. */
    int position = -1;

    int index;
    /** In finished code, the chunk that starts here. */
    @Nullable
    Chunk chunk;

    @Nullable
    Frame frame;

    Step previous = this;
    Step next = this;

    Step(Kind kind, int pops, int pushes) {
        this.kind = kind;
        this.pops = pops;
        this.pushes = pushes;
    }

    static Step marker() {
        return new Step(Kind.START, 0, 0);
    }

    static Step load(Local local) {
        return marker().becomeLoad(local);
    }

    static Step store(Local local) {
        return new Step(Kind.STORE, local.type.size(), 0).of(local);
    }

    static Step push(Constant constant) {
        Step step = new Step(Kind.PUSH, 0, constant.type().size());
        step.constant = constant;
        step.type = constant.type();
        return step;
    }

    static Step pop(int words) {
        return new Step(Kind.POP, words, 0);
    }

    static Step dup(int words, int depth) {
        return new Step(Kind.DUP, words + depth, 2 * words + depth);
    }

    Step of(Local target) {
        local = target;
        type = target.type;
        slot = target.web == null ? -1 : target.web.slot;
        return this;
    }

    Step becomeLoad(Local source) {
        kind = Kind.LOAD;
        pushes = source.type.size();
        source.loads++;
        return of(source);
    }

    /** The same load, push or return, for use elsewhere. */
    Step copy() {
        Step copy = kind == Kind.LOAD ? load(local()) : new Step(kind, pops, pushes);
        copy.type = type;
        copy.constant = constant;
        copy.line = line;
        return copy;
    }

    /** Links it in ahead of another step, and returns it. */
    Step before(Step other) {
        previous = other.previous;
        next = other;
        previous.next = this;
        other.previous = this;
        return this;
    }

    /** Unlinks it. A walk that stands on it can still go on. */
    void remove() {
        previous.next = next;
        next.previous = previous;
        if (kind == Kind.LOAD) {
            local().loads--;
        }
    }

    /** The next step that is code. */
    Step following() {
        Step step = next;
        while (step.boundsLife()) {
            step = step.next;
        }
        return step;
    }

    boolean boundsLife() {
        return kind == Kind.RELEASE || kind == Kind.HOLD;
    }

    boolean loads(@Nullable Local source) {
        return kind == Kind.LOAD && local == source;
    }

    boolean isPush() {
        return kind == Kind.LOAD || kind == Kind.PUSH;
    }

    boolean fallsThrough() {
        return kind != Kind.GOTO && kind != Kind.SWITCH && kind != Kind.RETURN && !is(Op.THROW);
    }

    boolean is(Op op) {
        return kind == Kind.INST && inst().op() == op;
    }

    Local local() {
        return Objects.requireNonNull(local);
    }

    /** Its bytes, with a narrow {@code ldc} and no padding. */
    int size() {
        return switch (kind) {
            case LOAD, STORE -> Prices.ofLocal(slot);
            case INCREMENT -> slot < 256 && amount == (byte) amount ? 3 : 6;
            case PUSH -> Prices.of(constant());
            case POP, DUP, SWAP, NOP, RETURN -> 1;
            case INST, SWITCH -> Prices.of(inst());
            case GOTO, BRANCH -> Prices.JUMP;
            case START, RELEASE, HOLD -> 0;
        };
    }

    public Kind kind() {
        return kind;
    }

    /** Its place in {@link StackCode#steps}. */
    public int index() {
        return index;
    }

    public Type type() {
        return type;
    }

    public int slot() {
        return slot;
    }

    /** What an increment adds. */
    public int amount() {
        return amount;
    }

    /** The words that it duplicates, pops or compares. */
    public int words() {
        return kind == Kind.DUP ? pushes - pops : pops;
    }

    /** How many words a duplicate goes under, besides its original. */
    public int depth() {
        return pops - words();
    }

    public Constant constant() {
        return Objects.requireNonNull(constant);
    }

    public Inst inst() {
        return Objects.requireNonNull(inst);
    }

    public Condition condition() {
        return condition;
    }

    /** The index of the step that a jump goes to. A switch has one target for each edge of its instruction. */
    public int target(int edge) {
        return links[edge].to.index;
    }

    /** Does an entry of the line table start here? */
    public boolean startsLine() {
        return startsLine;
    }

    public int line() {
        return line;
    }

    /** The frame that must be declared ahead of it, if any. */
    public @Nullable Frame frame() {
        return frame;
    }
}
