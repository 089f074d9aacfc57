package dev.phin.ir;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instruction, and the value that it produces. It uses its operands from creation until {@link #remove}. */
public final class Inst extends Value implements User {
    /** The line of an instruction that has none. */
    public static final int NO_LINE = -1;

    private static final Use[] NO_OPERANDS = {};

    private final Op op;
    private final Use[] operands;
    private @Nullable Payload payload;
    private int line = NO_LINE;
    private @Nullable Object annotations;

    @Nullable
    Function function;

    @Nullable
    Block block;

    @Nullable
    Inst previous;

    @Nullable
    Inst next;

    public Inst(Op op, Type type, @Nullable Payload payload, Value... operands) {
        super(type);
        this.op = op;
        this.payload = payload;
        this.operands = operands.length == 0 ? NO_OPERANDS : new Use[operands.length];
        for (int i = 0; i < operands.length; i++) {
            this.operands[i] = new Use(this, i, operands[i]);
        }
    }

    /** The same instruction on other operands, in no block yet. */
    public Inst copy(Value... newOperands) {
        Inst copy = new Inst(op, type(), payload, newOperands);
        copy.line = line;
        copy.annotations = annotations;
        copy.nameLike(this);
        return copy;
    }

    public Op op() {
        return op;
    }

    public int operandCount() {
        return operands.length;
    }

    public Value operand(int index) {
        return operands[index].value();
    }

    /** A copy of the operands. */
    public Value[] operands() {
        Value[] values = new Value[operands.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = operands[i].value();
        }
        return values;
    }

    public void setOperand(int index, Value value) {
        operands[index].set(value);
    }

    public @Nullable Payload payload() {
        return payload;
    }

    public void setPayload(Payload payload) {
        this.payload = payload;
    }

    public Member member() {
        return (Member) Objects.requireNonNull(payload);
    }

    public Constant constant() {
        return (Constant) Objects.requireNonNull(payload);
    }

    public String className() {
        return ((Constant.ClassName) Objects.requireNonNull(payload)).name();
    }

    public CallSite callSite() {
        return (CallSite) Objects.requireNonNull(payload);
    }

    public Element element() {
        return (Element) Objects.requireNonNull(payload);
    }

    public Condition condition() {
        return (Condition) Objects.requireNonNull(payload);
    }

    public Cases cases() {
        return (Cases) Objects.requireNonNull(payload);
    }

    /** Is it a release for which the input stored null? */
    public boolean isClearing() {
        return op == Op.RELEASE && payload != null;
    }

    /** Is it a constructor's call of {@code super(...)} or {@code this(...)}? */
    public boolean initializesThis() {
        return op == Op.INIT && operand(0).type().kind() == Type.Kind.UNINITIALIZED_THIS;
    }

    /** Is it a release of whatever a slot of the input held? */
    public boolean releasesSlot() {
        return op == Op.RELEASE && operand(0) instanceof Literal slot && slot.isInt();
    }

    /** May the first two operands be exchanged? Not for floats: the order picks among NaNs. */
    public boolean isCommutative() {
        return (op == Op.ADD || op == Op.MUL || op == Op.AND || op == Op.OR || op == Op.XOR)
                && (type().kind() == Type.Kind.INT || type().kind() == Type.Kind.LONG);
    }

    public int line() {
        return line;
    }

    /** Sets the line and returns this instruction. */
    public Inst atLine(int line) {
        this.line = line;
        return this;
    }

    /** Its type annotations, which only lifting and lowering look into. */
    public @Nullable Object annotations() {
        return annotations;
    }

    public void setAnnotations(@Nullable Object annotations) {
        this.annotations = annotations;
    }

    @Override
    public Block block() {
        return Objects.requireNonNull(block, "the instruction is in no block");
    }

    public boolean isPlaced() {
        return block != null;
    }

    public @Nullable Inst previous() {
        return previous;
    }

    public @Nullable Inst next() {
        return next;
    }

    /** Puts it ahead of another instruction, taking it from wherever it is. */
    public void moveBefore(Inst other) {
        detach();
        other.block().link(this, other);
    }

    /** Takes it out of its block. It still uses its operands. */
    public void detach() {
        if (block != null) {
            block.unlink(this);
        }
    }

    /**
     * Deletes it, along with any release of it. Its other uses must be gone, or about to go. If it is the block's
     * {@link Block#thrower}, the catch edges go too.
     */
    public void remove() {
        if (block != null && block.thrower() == this) {
            block.removeCatches();
        }
        detach();
        for (Use operand : operands) {
            operand.unlink();
        }
        removeReleases(this);
    }

    static void removeReleases(Value value) {
        for (Use use = value.firstUse; use != null; ) {
            Use following = use.next;
            Variable home = value instanceof Param ? value.variable() : null;
            if (use.isRelease() && home != null) {
                use.set(Literal.of(home.slot())); // its arguments may still sit in slots
            } else if (use.isRelease()) {
                ((Inst) use.user()).remove();
            }
            use = following;
        }
    }

    /** Hands its uses to another value and deletes it. */
    public void replaceWith(Value other) {
        replaceUsesWith(other);
        remove();
    }

    @Override
    public String toString() {
        return "v" + id + " = " + op.name().toLowerCase(Locale.ROOT) + (payload == null ? "" : " " + payload);
    }
}
