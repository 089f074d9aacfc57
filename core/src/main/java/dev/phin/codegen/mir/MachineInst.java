package dev.phin.codegen.mir;

import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.stack.Prices;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One JVM instruction. Until slots are allocated, loads and stores name a {@link VirtualRegister}. */
public final class MachineInst {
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
        /** Of a register, or without one of the input's slot {@link #amount}. */
        RELEASE,
        /** Counts as a load of its register. */
        HOLD
    }

    public static final MachineEdge[] NO_EDGES = {};

    public Kind kind;
    /** What it loads, stores, pushes, compares or returns. */
    public Type type = Type.VOID;

    /** Words that it takes from the stack and puts back. */
    public int pops;

    public int pushes;

    public @Nullable VirtualRegister register;

    public @Nullable Constant constant;

    public @Nullable Inst inst;

    public Condition condition = Condition.EQ;
    public int slot = -1;

    /** What an increment adds. */
    public int amount;

    public int line = Inst.NO_LINE;

    /** Does an entry of the line table start here? */
    public boolean startsLine;

    /** Where it jumps, or for an instruction where its exceptions go. */
    public MachineEdge[] edges = NO_EDGES;

    /** Its place for live ranges, which is even; -1 if it was added after they were computed. */
    public int position = -1;

    /** Its place in finished code. */
    public int index;

    /** In finished code, the block that starts here. */
    public @Nullable MachineBlock block;

    /** The frame that must be declared ahead of it, if any. */
    public @Nullable StackMapFrame frame;

    public MachineInst previous = this;
    public MachineInst next = this;

    public MachineInst(Kind kind, int pops, int pushes) {
        this.kind = kind;
        this.pops = pops;
        this.pushes = pushes;
    }

    public static MachineInst marker() {
        return new MachineInst(Kind.START, 0, 0);
    }

    public static MachineInst load(VirtualRegister register) {
        return marker().becomeLoad(register);
    }

    public static MachineInst store(VirtualRegister register) {
        return new MachineInst(Kind.STORE, register.type.size(), 0).of(register);
    }

    public static MachineInst push(Constant constant) {
        MachineInst insn = new MachineInst(Kind.PUSH, 0, constant.type().size());
        insn.constant = constant;
        insn.type = constant.type();
        return insn;
    }

    public static MachineInst pop(int words) {
        return new MachineInst(Kind.POP, words, 0);
    }

    public static MachineInst dup(int words, int depth) {
        return new MachineInst(Kind.DUP, words + depth, 2 * words + depth);
    }

    public MachineInst of(VirtualRegister target) {
        register = target;
        type = target.type;
        slot = target.web == null ? -1 : target.web.slot;
        return this;
    }

    public MachineInst becomeLoad(VirtualRegister source) {
        kind = Kind.LOAD;
        pushes = source.type.size();
        source.loads++;
        return of(source);
    }

    /** The same load, push or return, for use elsewhere. */
    public MachineInst copy() {
        MachineInst copy = kind == Kind.LOAD ? load(register()) : new MachineInst(kind, pops, pushes);
        copy.type = type;
        copy.constant = constant;
        copy.line = line;
        return copy;
    }

    /** Edges it in ahead of another instruction, and returns it. */
    public MachineInst before(MachineInst other) {
        previous = other.previous;
        next = other;
        previous.next = this;
        other.previous = this;
        return this;
    }

    /** Unlinks it. A walk that stands on it can still go on. */
    public void remove() {
        previous.next = next;
        next.previous = previous;
        if (kind == Kind.LOAD) {
            register().loads--;
        }
    }

    /** The next instruction that is code. */
    public MachineInst following() {
        MachineInst insn = next;
        while (insn.boundsLife()) {
            insn = insn.next;
        }
        return insn;
    }

    public boolean boundsLife() {
        return kind == Kind.RELEASE || kind == Kind.HOLD;
    }

    public boolean loads(@Nullable VirtualRegister source) {
        return kind == Kind.LOAD && register == source;
    }

    public boolean isPush() {
        return kind == Kind.LOAD || kind == Kind.PUSH;
    }

    public boolean fallsThrough() {
        return kind != Kind.GOTO && kind != Kind.SWITCH && kind != Kind.RETURN && !is(Op.THROW);
    }

    public boolean is(Op op) {
        return kind == Kind.INST && inst().op() == op;
    }

    public VirtualRegister register() {
        return Objects.requireNonNull(register);
    }

    /** Its bytes, with a narrow {@code ldc} and no padding. */
    public int size() {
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

    /** The index of the instruction that a jump goes to. A switch has one target for each edge of its instruction. */
    public int target(int irEdge) {
        return edges[irEdge].to.index;
    }
}
